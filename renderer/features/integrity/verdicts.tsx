import type { ReactNode } from 'react'
import type { GatePolicy, Verdict } from '../../../main/contract/index.ts'
import { Tag } from '../../ui/marks.tsx'

export const verdictTitles: Record<Verdict, string> = {
  pass: 'Passed',
  warn: 'Warned',
  repair: 'Sent for repair',
  reground: 'Re-grounded',
  escalate: 'Held back',
  abandon: 'Ended',
}

export const policyTitles: Record<GatePolicy, string> = {
  relaxed: 'Relaxed',
  standard: 'Standard',
  strict: 'Strict',
}

export function VerdictTag({ verdict }: { verdict: Verdict }): ReactNode {
  const tone = verdict === 'pass' ? 'plain' : verdict === 'abandon' ? 'failure' : 'attention'
  return <Tag tone={tone}>{verdictTitles[verdict]}</Tag>
}
