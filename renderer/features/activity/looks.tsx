import { Ban, Check, CircleAlert, CircleDashed, Hand } from 'lucide-react'
import type { ReactNode } from 'react'
import type { ActionEntry } from '../../../main/contract/index.ts'
import { Spinner } from '../../ui/spinner.tsx'

/** How each state of an action is drawn. Colour never carries it alone. */
export const looks: Record<ActionEntry['state'], { mark: ReactNode; word?: string }> = {
  ok: { mark: <Check /> },
  running: { mark: <Spinner />, word: 'Running' },
  waiting: { mark: <Hand />, word: 'Waiting' },
  failed: { mark: <CircleAlert />, word: 'Failed' },
  refused: { mark: <Ban />, word: 'Refused' },
  interrupted: { mark: <CircleDashed />, word: 'Interrupted' },
}
