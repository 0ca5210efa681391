import type { CroftError, Json, Ruling } from '../../../contract/index.ts'
import type { Tool } from '../../../guards/pipeline/index.ts'
import type { Config, CustomStep, Rights, Step } from '../definition.ts'
import type { Scope } from '../templates.ts'

/** The folders of one run. They are made when a step first needs them. */
export interface RunFolders {
  /** Scratch, shared by the run's steps, and where commands start. */
  workspace: string
  artifacts: string
  /** Holds the `HOME`, the /tmp and the custom steps' files. It goes when the workspace does. */
  scratch: string
  /** More to let in, read-only, as the artifacts of the run that a check looks at. */
  readable: string[]
  /** The project's folder in which commands start instead, as for a check on a project. */
  project?: string
}

export interface LeafUse {
  step: Step
  /** Set where the step's type names a custom step. */
  custom?: CustomStep
  scope: Scope
  rights: Rights
  folders: RunFolders
  /** A person has allowed this one run to go without a wall, as none stands. */
  withoutWall: boolean
  /** Whether a person wrote a custom step or has allowed it, for a grant of it as a tool. */
  isApproved: (custom: CustomStep) => boolean
  /** Takes the run's secrets out of a config, before the gate reads and records it. */
  conceal: (input: Json) => Json
  /** The run and the path, for a person who looks at what was refused. */
  runId: string
  path: string
}

export interface LeafResult {
  output: Json
  /** Set where it ran to its end and failed, as a command that exits non-zero. */
  failure?: CroftError
  /** In dollars. Null where a model was asked whose price is unknown. */
  cost?: number | null
}

export interface PreparedLeaf {
  /** The config with its templates filled in. */
  input: Config
  /** `outside` calls are the ones that a cassette records. `none` is safe to do again after a crash. */
  effect: 'none' | 'process' | 'outside'
  /** Values, such as an Authorization header, that no log or cassette may keep. */
  secrets: string[]
  /** Passes the pipeline. Throws where the step could not run, or not to its end. */
  run(signal: AbortSignal, onRuling?: (ruling: Ruling) => void): Promise<LeafResult>
}

/** Every step that is not a control step. */
export interface Leaves {
  /** Throws on an undefined name, or on a config that is wrong once it is filled in. Runs nothing. */
  prepare(use: LeafUse): PreparedLeaf
  /** An agent's tools in a conversation: the usual ones, unless a step began it. */
  toolsIn(conversationId: string, usual: Tool[]): Tool[]
}
