import type { AgentCaller, Caller } from '../../base/caller.ts'
import { CroftError, type Ruling, type ToolToggle } from '../../contract/index.ts'
import type { ChildRules } from '../../records/household/index.ts'
import type { Actor, Effect } from './action.ts'
import { authorize, type Fences } from './judge.ts'

/** Where one process of a run goes, and all that it may touch. */
export interface RunSite {
  /** Whose rights it has. */
  caller: Caller
  /** The agent that wrote the step, whose workspace and granted folders are writable too. */
  lender: Actor | undefined
  /** Holds its /tmp. */
  scratch: string
  /** Its `HOME`. */
  home: string
  cwd: string
  /** The run's own folders. Like the next, they exist and may lie in Croft's home. */
  writable: string[]
  readable: string[]
  /** A project's real location. It is guarded like a granted repository. */
  project: string | undefined
}

/** Work that a person has covered already, by writing it or with a yes. Nobody is asked again. */
export interface CoveredWork<Value> {
  caller: Caller
  /** What a refusal is listed under in an agent's activity. */
  via: string
  summary: string
  /** The tool that an agent, a child or a guest must have. */
  toggle?: ToolToggle
  /** What the gate judges, where the work has an agent's rights. */
  governed: {
    name: string
    /** `input` and `words` hold no secrets. `identity` is only hashed: it tells one try from another. */
    describe(): { input: unknown; words: string; identity: unknown }
    onRuling(ruling: Ruling): void
  }
  /** Asked for once the work is authorized. */
  plan(): CoveredPlan<Value> | Promise<CoveredPlan<Value>>
}

/** Puts what a model said to the gate. Gives it back, mended if need be, or throws the refusal. */
export type Vet = (text: string) => Promise<string>

export interface CoveredPlan<Value> {
  command?: { line: string; site: RunSite; walled: boolean }
  run(signal: AbortSignal, vet: Vet): Promise<Value>
}

export interface CoveredNeeds extends Fences {
  childRules: ChildRules
  actorOf: (caller: AgentCaller) => Actor
}

/** Throws the first refusal. */
export async function admitCovered<Value>(
  needs: CoveredNeeds,
  work: CoveredWork<Value>,
): Promise<{ plan: CoveredPlan<Value>; effects: Effect[] }> {
  authorizeCovered(needs, work)
  const plan = await work.plan()
  return { plan, effects: plan.command ? [await fenceCommand(needs, plan.command)] : [] }
}

/** Where the shell fence is unsure, the wall or the person's yes holds. */
async function fenceCommand(
  needs: CoveredNeeds,
  { line, site, walled }: NonNullable<CoveredPlan<unknown>['command']>,
): Promise<Effect> {
  const { person } = site.caller
  if (!walled && needs.childRules.of(person.id)) {
    throw new CroftError('forbidden', `There is no wall, so a ${person.role} runs no program.`, {
      remedy: 'An adult can see why with croft doctor.',
    })
  }

  const { caller, lender, home, cwd, writable, readable, project } = site
  const open = [home, ...writable, ...readable, lender?.agent.workspace, project]
  const read = await needs.shellFence.checkFor(
    { line, cwd },
    {
      name: (caller.agent ?? caller.person).name,
      home,
      open: open.filter((path) => path !== undefined),
    },
  )
  if (read.verdict === 'refuse') throw new CroftError('fenced', read.reason)
  return { kind: 'command', line, cwd, walled, trace: read.trace }
}

function authorizeCovered({ childRules, actorOf }: CoveredNeeds, work: CoveredWork<unknown>): void {
  const { caller, toggle } = work
  const { person, agent } = caller
  const rules = childRules.of(person.id)

  const closed = rules && childRules.closed(person.id)
  if (closed) throw closed

  if (toggle === undefined) return
  if (agent) authorize({ admittedBy: [toggle] }, actorOf({ person, agent }))
  if (rules && !rules.tools[toggle]) {
    throw new CroftError('forbidden', `That needs ${toggle}, which your rules do not allow.`, {
      remedy: 'An adult can change that in Settings, under People.',
    })
  }
}
