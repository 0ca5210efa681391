import {
  type Check,
  type CheckOutcome,
  describeDollars,
  type Output,
  type SkipReason,
  type SubjectKind,
} from '../../../main/contract/index.ts'
import { counted } from '../../ui/wording.ts'

export const kindWords: Record<SubjectKind, string> = {
  workflow: 'Workflow',
  step: 'Step',
  project: 'Project',
}

const skipCauses: Record<SkipReason, string> = {
  policy: 'It was not due this time.',
  budget: 'The budget for checking is spent.',
  cannot_run: 'It could not run.',
  unknown_version: 'The version that ran is not known.',
  denied: 'It is not allowed to run.',
  unapproved: 'It waits for your yes in the inbox.',
  not_executed: 'What it checks did not run.',
  tree_changed: 'The files changed while it ran.',
}

/** Null for a check that ran, whose evidence speaks for it. */
export function describeOutcome({ state, reason, detail }: CheckOutcome): string | null {
  switch (state) {
    case 'ran':
      return null
    case 'pending':
      return 'Not checked yet.'
    case 'planned':
      return 'Put to you as a to-do.'
    case 'skipped': {
      const cause = detail ?? (reason ? skipCauses[reason] : '')
      return reason === 'not_executed' ? cause : `Skipped. ${cause}`.trim()
    }
  }
}

export function describeFiring(check: Check, kind: SubjectKind): string {
  const { runWhen, policy, sampleRate } = check
  if (policy === 'manual') return 'Only when asked'
  if (runWhen === 'publish') return 'When a version is published'
  if (policy === 'on_change') return 'Once for each version'

  const occasion = kind === 'project' ? 'verify' : 'run'
  if (policy === 'always') return `On every ${occasion}`
  return sampleRate === undefined ? 'On a sample' : `On a ${percentOf(sampleRate)}% sample`
}

export function percentOf(share: number): number {
  return Number((share * 100).toPrecision(12))
}

export function describeChecking({ dollars, unpriced }: Output<'claims.list'>['cost']): string {
  if (unpriced === 0)
    return `Checking has cost ${dollars === 0 ? 'nothing' : describeDollars(dollars)} so far.`

  const known = dollars > 0 ? `, at least ${describeDollars(dollars)}` : ''
  return `The cost of checking is unknown${known}: ${counted(unpriced, 'check')} reported no price.`
}
