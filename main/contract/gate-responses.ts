import type { GateBlock } from './messages.ts'

/** What the gate did, in one sentence that quotes nothing of what was held back. */
export function describeResponse({ response, ruling, held, denial }: GateBlock): string {
  switch (response) {
    case 'repair':
      return 'A reply was held back, and the agent was asked to put it right.'
    case 'reground':
      return 'The agent had drifted, so it starts afresh from your messages and what has been decided.'
    case 'escalate':
      return 'A reply was held back for a person to decide.'
    case 'abandon':
      return 'A reply was held back, and the conversation was ended.'
    case 'denied':
      return `${denial?.by ?? 'A person'} did not let that reply through.`
    case 'cut':
      if (!held) return 'An unfinished reply was never checked, so it was not kept.'
      return `An unfinished reply ${ruling ? 'was held back' : 'could not be checked, so it is set aside'}.`
  }
}
