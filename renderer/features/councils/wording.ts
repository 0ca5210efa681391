import type { Advice, Contribution, CouncilState } from '../../../main/contract/index.ts'

export const stateWords: Record<CouncilState, string> = {
  running: 'Sitting',
  done: 'Done',
  failed: 'Failed',
  cancelled: 'Cancelled',
  interrupted: 'Interrupted',
}

export const contributionWords: Record<Exclude<Contribution['state'], 'done'>, string> = {
  pending: 'Not asked yet',
  running: 'Thinking',
  failed: 'Failed',
  stopped: 'Stopped',
  skipped: 'Not asked',
}

export const adviceWords: Record<Advice, string> = {
  approve: 'Advises yes',
  revise: 'Advises changes',
  reject: 'Advises no',
}
