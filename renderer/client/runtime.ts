import { create } from 'zustand'
import {
  type CroftEvent,
  type Failure,
  type Input,
  type MethodName,
  type Output,
  type Transport,
  unwrap,
} from '../../main/contract/index.ts'
import { openBrowserSession, reloadOnNewLink } from './browser-session.ts'

declare global {
  interface Window {
    /** Put there by Electron's preload. A browser has none. */
    croft?: Transport
  }
}

export const isDesktop = window.croft !== undefined

/** `lost` says why the runtime cannot be reached, for as long as it cannot. */
export const useConnection = create<{ lost: Failure | null }>(() => ({ lost: null }))

const listeners = new Set<(event: CroftEvent) => void>()
let opening: Promise<Transport['call']> | undefined

/** Starts the window's one subscription, which lasts as long as the page. */
async function open(): Promise<Transport['call']> {
  if (window.croft) {
    window.croft.subscribe(announce)
    return window.croft.call
  }
  reloadOnNewLink()
  return openBrowserSession(announce)
}

function announce(event: CroftEvent): void {
  if (event.type === 'stream.lost') useConnection.setState({ lost: event.error })
  if (event.type === 'stream.reset') useConnection.setState({ lost: null })

  for (const listener of listeners) listener(event)
}

/** Returns the function that stops listening. */
export function onEvent(listener: (event: CroftEvent) => void): () => void {
  listeners.add(listener)
  return () => listeners.delete(listener)
}

/** Rejects with a `CroftError`. */
export async function call<Name extends MethodName>(
  method: Name,
  input: Input<Name>,
): Promise<Output<Name>> {
  const send = await (opening ??= open())
  return unwrap(await send(method, input)) as Output<Name>
}
