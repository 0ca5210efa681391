import type { Handlers } from '../../../base/caller.ts'
import type { Json, Parsed, Published, Subject } from '../../../contract/index.ts'
import type { Author, CustomStep, Step, Workflow } from '../definition.ts'

/** All that some steps can come to execute, through branches, subflows and tool grants. */
export interface Closure {
  workflows: Workflow[]
  customSteps: CustomStep[]
  /** The built-in types in it. */
  builtIn: Set<string>
  /** Why it may hold more than is listed, as with a subflow whose name is a template. */
  unresolvable: string | undefined
  /** The first sealed grader in it. */
  sealed: Subject | undefined
  /** An `llm` or an `agent` step is in it, or it is unresolvable. */
  reachesModel: boolean
}

/** One person's workflows and custom steps. It asks nobody's rights. */
export interface Catalogue {
  /** The active version, or the one with that hash or number. A retired one has no active version. */
  workflow(name: string, at?: string | number): Workflow | undefined
  customStep(name: string, hash?: string): CustomStep | undefined
  /** The names of those that are not retired. */
  names(kind: 'workflow' | 'step'): string[]
  isSealed(subject: Subject): boolean
  /** The agent that first published it. Null for a person. */
  creatorOf(subject: Subject): string | null
  closureOf(steps: Step[]): Closure
  /**
   * Validates a step that stands alone, such as a check. `names` are what its templates may read.
   * With none, its config is plain data, and comes back as templates that fill in to just that.
   */
  loneStep(type: string, config: Json, names: string[]): Step
}

type Managed = 'publish' | 'list' | 'read' | 'activate' | 'seal' | 'retire'

export interface Library {
  handlers: Handlers<`workflows.${Managed | 'preview' | 'examples'}` | `steps.${Managed}`>
  of(personId: string): Catalogue
  publishWorkflow(author: Author, input: Parsed<'workflows.publish'>): Promise<Published>
  publishStep(author: Author, input: Parsed<'steps.publish'>): Promise<Published>
}
