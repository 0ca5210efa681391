import type { ReactNode } from 'react'
import type { ChangeStep, ResultSource, ReviewDecision } from '../../../main/contract/index.ts'
import { Tag } from '../../ui/marks.tsx'

export const stepWords: Record<ChangeStep, string> = {
  brief: 'Needs a brief',
  outline: 'Needs an outline',
  plan: 'Needs a plan',
  packet: 'Needs a packet',
  result: 'Waits for a result',
  review: 'Ready for review',
  accepted: 'Accepted',
  rejected: 'Rejected',
}

export const decisionWords: Record<ReviewDecision, string> = {
  accept: 'Accepted',
  request_changes: 'Changes asked for',
  reject: 'Rejected',
}

export const sourceWords: Record<ResultSource, string> = {
  worktree: 'the worktree',
  checkout: 'your checkout',
  paste: 'the pasted diff',
}

export function StepTag({ step }: { step: ChangeStep }): ReactNode {
  return <Tag tone={step === 'review' ? 'attention' : 'plain'}>{stepWords[step]}</Tag>
}

export function Revision({ of }: { of: string }): ReactNode {
  return <code title={of}>{of.slice(0, 8)}</code>
}
