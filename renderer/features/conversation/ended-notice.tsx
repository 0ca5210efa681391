import type { ReactNode } from 'react'
import { Notice } from '../../ui/notice.tsx'

/** Takes the composer's place in a conversation that the gate has ended. */
export function EndedNotice(): ReactNode {
  return (
    <Notice tone="plain">
      <p>This conversation has ended, and takes no more messages.</p>
    </Notice>
  )
}
