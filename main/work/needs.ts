import type { AgentCaller, Handlers } from '../base/caller.ts'
import type { Foundation } from '../base/foundation.ts'
import type { Lifecycle } from '../base/lifecycle.ts'
import type { FileFence } from '../guards/fences/index.ts'
import type { Actor } from '../guards/pipeline/index.ts'
import type { Wall } from '../guards/wall/index.ts'
import type { Meter, Models } from '../models/index.ts'
import type { Conversations } from '../records/conversations/index.ts'
import type {
  Agents,
  ChildRules,
  Folders,
  Keys,
  Passcodes,
  People,
  Tokens,
} from '../records/household/index.ts'
import type { Inbox } from '../records/inbox/index.ts'
import type { Door } from '../records/vault/index.ts'

/** What the features that span a whole household stand on. */
export interface HouseholdNeeds extends Foundation {
  people: People
  passcodes: Passcodes
  tokens: Tokens
  childRules: ChildRules
  agents: Agents
  keys: Keys
  folders: Folders
  door: Door
  conversations: Conversations
  inbox: Inbox
  models: Models
  meter: Meter
  fence: FileFence
  wall: Wall
  actorOf: (caller: AgentCaller) => Actor
  /** Every feature's handlers, for doing on a person's behalf what they could do themselves. */
  handlers: () => Handlers
  /** The features that work in the background. */
  lifecycles: () => Lifecycle[]
  /** Cancels a person's workflow runs, and breaks off their checks. */
  endRuns: (personId: string) => Promise<void>
}
