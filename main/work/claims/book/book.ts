import type {
  Check,
  Claim,
  Evidence,
  Json,
  Output,
  Parsed,
  Subject,
  Version,
} from '../../../contract/index.ts'
import type { Author, Contracts } from '../../workflows/index.ts'

export interface ActiveCheck extends Check {
  claimId: string
  claimText: string
  /** The agent that wrote it. Null for a person. */
  agentId: string | null
}

/** One thing that a subject did, or one state that it was in. */
export interface Observation {
  personId: string
  subject: Subject
  version: Version
  /** The run's id, or what stands in for one, as for a publish. With the path, it names the observation. */
  occasion: string
  runId: string | null
  path: string
  /** When it happened, in milliseconds. `order` tells apart two occasions of one millisecond. */
  at: number
  order: number
  /** It comes from a resumed run, and takes the place of what an earlier ending showed at this path. */
  isResumed?: boolean
  /** What a check sees as `subject`. */
  seen: Json
  replayed: boolean
}

export interface Finding extends Pick<Evidence, 'supports' | 'basis' | 'content' | 'locator'> {
  /** A hash of the versions that the check itself resolved to. */
  instrument: string
  /** The run that shows it, where that is not the observation's. */
  runId?: string
}

type Authored =
  | `claims.${'overview' | 'list' | 'timeline' | 'add' | 'edit' | 'retire' | 'attach' | 'detach'}`
  | `checks.${'add' | 'edit' | 'retire'}`
  | 'evidence.add'

/** The one policy layer. Methods, tools and the `claims` block all come through it. */
export type Authoring = {
  [Name in Authored]: (input: Parsed<Name>, author: Author) => Output<Name> | Promise<Output<Name>>
}

/** Claims, checks and evidence as they are stored. Only `authoring` and `prepare` ask whose rights. */
export interface Book extends Pick<Contracts, 'prepare' | 'hasClaims' | 'agentsChecks'> {
  authoring: Authoring
  claimsOn(personId: string, subject: Subject, active: Version): Claim[]
  checksOn(personId: string, subject: Subject): ActiveCheck[]
  /** What the claim or the check with that id is attached to. */
  subjectsOf(personId: string, id: string): Subject[]
  /** Whether the check has evidence, or a to-do that is open or was replaced, for that observation. */
  hasSeen(check: ActiveCheck, observation: Observation): boolean
  /** A check's newest evidence on the observed version, or else on any, for `on_change`. An answer's `instrument` is empty. */
  newestOf(
    check: ActiveCheck,
    observation: Observation,
  ): { version: Version; instrument: string; at: number; occasion: string } | undefined
  /** Writes nothing, and returns false, if that evidence is there already. */
  record(check: ActiveCheck, observation: Observation, finding: Finding): boolean
  /** Opens an external check's one slot on the subject. A newer observation replaces an older. */
  openTodo(check: ActiveCheck, observation: Observation): void
  /** The listener runs after a check is made or attached, so that a publish-time one can fire at once. */
  onNewChecks(listener: (author: Author, subject: Subject) => Promise<void>): void
  /** Withdraws every open to-do from the inbox, or puts them back. */
  showTodos(shown: boolean): void
}
