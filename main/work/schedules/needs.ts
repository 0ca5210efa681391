import type { Machine, Sensorium } from '../../agent/sensorium/index.ts'
import type { Turns } from '../../agent/turns/index.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Conversations } from '../../records/conversations/index.ts'
import type { Agents, ChildRules, People } from '../../records/household/index.ts'

export interface ScheduleNeeds extends Foundation {
  people: People
  agents: Agents
  childRules: ChildRules
  conversations: Conversations
  machine: Pick<Machine, 'every'>
  turns: Pick<Turns, 'wake' | 'wakesLeft' | 'onWoken' | 'onEnded' | 'handlers'>
  notices: Sensorium['notices']
  /** Whether a person has spoken to an agent, or opened Croft, at or after that moment. */
  wasHereSince: (personId: string, moment: string) => boolean
}
