import type { Foundation } from '../../base/foundation.ts'
import type { Listening } from '../../contract/index.ts'
import type { Conversations } from '../../records/conversations/index.ts'
import type { Agents, People } from '../../records/household/index.ts'
import type { Inbox } from '../../records/inbox/index.ts'
import type { Door } from '../../records/vault/index.ts'
import type { Turns } from '../turns/index.ts'
import type { Machine } from './machine/machine.ts'

/** A host's port for sources on the network. */
export type OpenPort = (at: Listening) => Promise<{ urls: string[]; close(): Promise<void> }>

export interface SensoriumNeeds extends Foundation {
  machine: Machine
  openPort: OpenPort | undefined
  people: People
  agents: Agents
  door: Door
  inbox: Inbox
  conversations: Conversations
  turns: Pick<Turns, 'wake' | 'activitiesOf'>
}
