import { CircleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { create } from 'zustand'
import { describeFailure } from '../../main/contract/index.ts'
import { failureOf } from '../client/failures.ts'
import { IconButton } from './button.tsx'
import './toasts.css'

interface Toast {
  text: string
  tone: 'plain' | 'notice' | 'failure'
}

const shownMs = { plain: 3000, notice: 8000 }
const useToasts = create<Toast[]>(() => [])

/** A passing word. A notice, which comes unasked, stays longer. A failure stays until it is dismissed. */
export function toast(text: string, tone: Toast['tone'] = 'plain'): void {
  const added = { text, tone }
  useToasts.setState((toasts) => [...toasts.filter((other) => other.text !== text), added], true)

  if (tone !== 'failure') setTimeout(() => dismiss(added), shownMs[tone])
}

/** For a failure that has no place of its own on screen, such as that of a menu item. */
export function toastFailure(error: unknown): void {
  toast(describeFailure(failureOf(error)), 'failure')
}

function dismiss(dismissed: Toast): void {
  useToasts.setState((toasts) => toasts.filter((other) => other !== dismissed), true)
}

export function Toasts(): ReactNode {
  const toasts = useToasts()

  return (
    <div className="toasts" aria-live="polite">
      {toasts.map((shown) => (
        <div key={shown.text} className="toast" data-tone={shown.tone}>
          {shown.tone === 'failure' && <CircleAlert />}
          <span className="grow">{shown.text}</span>
          {shown.tone !== 'plain' && (
            <IconButton small icon={X} label="Dismiss" onClick={() => dismiss(shown)} />
          )}
        </div>
      ))}
    </div>
  )
}
