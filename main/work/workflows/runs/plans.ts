import type { Caller } from '../../../base/caller.ts'
import { sha256 } from '../../../base/ids.ts'
import { CroftError, describeVersion, type Subject, type Version } from '../../../contract/index.ts'
import type { Config, CustomStep, Rights, Step, Workflow } from '../definition.ts'
import type { Catalogue, Closure } from '../library/library.ts'
import type { WorkflowNeeds } from '../needs.ts'
import { rightsAtLaunch } from './rights.ts'
import type { ConsentItem } from './runs.ts'

/** Something that a run would execute, as a person is shown it. Null stands for a person's own. */
export type Piece = Omit<ConsentItem, 'agentId'> & { agentId: string | null; subject?: Subject }

/** What a run is to execute, and with whose rights. */
export interface Plan {
  steps: Step[]
  rights: Rights
  version: Version | null
  closure: Closure
  /** The workflow or the built-in step that was launched. A custom step is in the closure. */
  root?: Piece
}

export function pieceOf(made: Workflow | CustomStep): Piece {
  const { name, version, agentId } = made
  const [kind, text] =
    'yaml' in made ? (['workflow', made.yaml] as const) : (['step', made.source] as const)
  const title = `the ${kind} "${name}", ${describeVersion(version)}`
  return { key: `${kind}:${version.hash}`, agentId, title, text, subject: { kind, name } }
}

export function piecesOf({ root, closure }: Pick<Plan, 'root' | 'closure'>): Piece[] {
  const inside = [...closure.workflows, ...closure.customSteps].map(pieceOf)
  return root ? [root, ...inside.filter(({ key }) => key !== root.key)] : inside
}

export const subjectsOf = (pieces: Piece[]): Subject[] =>
  pieces.flatMap(({ subject }) => subject ?? [])

export const byAgents = (pieces: Piece[]): ConsentItem[] =>
  pieces.flatMap(({ key, agentId, title, text }) =>
    agentId === null ? [] : { key, agentId, title, text },
  )

export function noSuch(kind: 'workflow' | 'step', name: string): CroftError {
  return new CroftError('not_found', `There is no ${kind} named "${name}".`, {
    remedy: `See those that there are with: croft ${kind}s list`,
  })
}

export interface Launcher extends Pick<WorkflowNeeds, 'callerOf'> {
  caller: Caller
  catalogue: Catalogue
}

export function planWorkflow(launcher: Launcher, name: string, hash?: string): Plan {
  const { caller, catalogue } = launcher
  const workflow = catalogue.workflow(name, hash)
  if (!workflow) throw noSuch('workflow', name)

  const { steps, version, agentId } = workflow
  const rights = rightsAtLaunch(launcher, caller, agentId)
  return { steps, rights, version, closure: catalogue.closureOf(steps), root: pieceOf(workflow) }
}

export function planStep(launcher: Launcher, type: string, config: Config): Plan {
  const { caller, catalogue } = launcher
  const steps = [catalogue.loneStep(type, config, [])]
  const closure = catalogue.closureOf(steps)
  const custom = catalogue.customStep(type)
  const agentId = custom ? custom.agentId : (caller.agent?.id ?? null)
  const rights = rightsAtLaunch(launcher, caller, agentId)
  if (custom) return { steps, rights, version: custom.version, closure }

  const text = JSON.stringify({ type, config }, null, 2)
  const root = { key: `step:${sha256(text)}`, agentId, title: `one ${type} step`, text }
  return { steps, rights, version: null, closure, root }
}
