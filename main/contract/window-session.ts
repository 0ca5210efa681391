import type { Envelope, Failure } from './errors.ts'

/** The methods that give a token to someone who has none. */
export function signsIn(method: string): boolean {
  return method === 'people.signIn' || method === 'people.recover'
}

interface Channel {
  /** The token that the window had before, if any. */
  token?: string
  /** Without a token, it calls as the window itself. It never rejects. */
  send: (method: string, input: unknown, token: string | undefined) => Promise<Envelope>
  /** Told of each change, and awaited before any call is made with the new token. */
  onToken: (token: string | undefined) => Promise<void> | void
}

/** Whoever is at one window. The desktop's main process holds one, and in a browser the page does. */
export interface WindowSession {
  /** A token in a reply becomes the window's, and is not passed on. */
  call: (method: string, input: unknown) => Promise<Envelope>
  /** For a token that the runtime has refused. False if the window has gone on to another. */
  drop(token: string): Promise<boolean>
}

const replaced: Failure = {
  code: 'runtime_unavailable',
  message: 'The window was signed in anew before Croft answered.',
  remedy: 'Check whether the call took effect before you repeat it.',
}

export function createWindowSession({ token, send, onToken }: Channel): WindowSession {
  // A new passcode ends the old token before the reply brings the next, so everything waits for it.
  let changes: Promise<unknown> = Promise.resolve()

  function inTurn<Value>(job: () => Promise<Value>): Promise<Value> {
    const result = changes.then(job)
    changes = Promise.allSettled([result])
    return result
  }

  async function take(next: string | undefined): Promise<void> {
    token = next
    await onToken(next)
  }

  async function exchange(method: string, input: unknown): Promise<Envelope> {
    const reply = await send(method, input, token)
    if (!reply.ok) return reply

    const value = reply.value as { token: string }
    const earlier = token
    await take(value.token)
    if (earlier !== undefined) await send('people.signOut', { lock: true }, earlier)
    return { ok: true, value: { ...value, token: '' } }
  }

  /** The window forgets the token even if the runtime cannot be told. */
  async function signOut(input: unknown): Promise<Envelope> {
    const ending = token
    await take(undefined)
    return send('people.signOut', input, ending)
  }

  /** A household of one, with no passcode, never sees the picker. Gives a failure, if there is one. */
  async function signInIfAlone(): Promise<Envelope | undefined> {
    if (token !== undefined) return undefined
    const listed = await send('people.list', {}, undefined)
    if (!listed.ok) return listed

    const { people } = listed.value as { people: { name: string; hasPasscode: boolean }[] }
    const [only] = people
    if (!only || only.hasPasscode || people.length > 1) return undefined
    const reply = await exchange('people.signIn', { name: only.name })
    return reply.ok ? undefined : reply
  }

  return {
    async call(method, input) {
      if (method === 'people.signOut') return inTurn(() => signOut(input))
      if (signsIn(method) || method === 'people.setPasscode')
        return inTurn(() => exchange(method, input))

      const failure = await inTurn(signInIfAlone)
      if (failure) return failure

      const used = token
      const reply = await send(method, input, used)
      if (reply.ok || reply.error.code !== 'unauthorized') return reply

      await changes
      return token === used || token === undefined ? reply : { ok: false, error: replaced }
    },

    drop: (refused) =>
      inTurn(async () => {
        if (refused !== token) return false
        await take(undefined)
        return true
      }),
  }
}
