import type { Caller } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { createQueue, type Queue } from '../../base/queue.ts'
import {
  type CheckOutcome,
  CroftError,
  isProven,
  type Output,
  type Parsed,
  type Project,
  type Subject,
} from '../../contract/index.ts'
import type { ActiveCheck, Observation } from './book/book.ts'
import type { VerifierNeeds } from './verifier/index.ts'
import type { Verifier } from './verifier/verifier.ts'

type Verdict = Output<'projects.verify'>

export interface ProjectChecks {
  verify(input: Parsed<'projects.verify'>, caller: Caller): Promise<Verdict>
  /** Runs every check on the files at the project's path, which may be a worktree's. */
  verifyAt(project: Project, caller: Caller, signal: AbortSignal): Promise<Verdict>
}

interface Pass {
  personId: string
  project: Project
  subject: Subject
  occasion: string
  onlyDue: boolean
  stop?: AbortSignal
}

export function createProjectChecks(needs: VerifierNeeds & { verifier: Verifier }): ProjectChecks {
  const { projects, book, verifier, clock } = needs
  /** Two passes in one folder would tread on each other's builds. */
  const queues = new Map<string, Queue>()
  let passes = 0

  async function named({ name, path }: Parsed<'projects.verify'>, caller: Caller) {
    if (name !== undefined) return projects.find(caller, name)
    if (path === undefined) throw new CroftError('invalid_input', 'Give a name or a path.')

    const project = await projects.holding(caller, path)
    if (project) return project
    throw new CroftError('not_found', `${path} is in no project.`, {
      remedy: 'A person can add its folder with croft projects add.',
    })
  }

  /** Each check is about the files as they were when it began. */
  async function examine(check: ActiveCheck, pass: Pass): Promise<CheckOutcome | undefined> {
    const { personId, project, subject, occasion, onlyDue } = pass
    const before = await projects.treeOf(project)
    const observation: Observation = {
      ...{ personId, subject, occasion, version: before.version, runId: null, path: '' },
      ...{ at: clock.now().getTime(), order: ++passes, replayed: false },
      seen: { name: project.name, path: project.path },
    }
    const hasSeenTree = book.newestOf(check, observation)?.version.hash === before.version.hash
    if (onlyDue && hasSeenTree) return undefined

    let after = before
    const outcome = await verifier.examine(check, observation, {
      isAsked: !onlyDue,
      project: project.path,
      stop: pass.stop,
      stillHolds: async () => (after = await projects.treeOf(project)).stamp === before.stamp,
    })
    if (outcome.reason !== 'tree_changed') return outcome

    const hint =
      after.lastChanged === before.lastChanged ? '' : `, such as ${after.lastChanged ?? ''}`
    const detail = `Files changed while it ran${hint}. If the check writes them, have git ignore them.`
    return { ...outcome, detail }
  }

  async function run(pass: Pass): Promise<Verdict> {
    const { personId, project, subject } = pass
    const outcomes = new Map<string, CheckOutcome>()
    for (const check of book.checksOn(personId, subject)) {
      const outcome = await examine(check, pass)
      if (outcome) outcomes.set(check.id, outcome)
    }

    const { version } = await projects.treeOf(project)
    const entry = verifier.entryOf(personId, subject, version, outcomes)
    const allSupported = entry.claims.length > 0 && entry.claims.every(isProven)
    return { state: 'settled', subjects: [entry], allSupported }
  }

  function enqueue(project: Project, caller: Caller, how: Pick<Pass, 'onlyDue' | 'stop'>) {
    const queue = queues.get(project.path) ?? createQueue()
    queues.set(project.path, queue)

    const subject = { kind: 'project', name: project.name } as const
    const personId = caller.person.id
    return queue.run(() => run({ ...how, personId, project, subject, occasion: newId() }))
  }

  return {
    verify: async (input, caller) =>
      enqueue(await named(input, caller), caller, { onlyDue: input.onlyDue ?? false }),
    verifyAt: (project, caller, stop) => enqueue(project, caller, { onlyDue: false, stop }),
  }
}
