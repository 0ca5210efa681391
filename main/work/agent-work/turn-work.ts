import { basename } from 'node:path'
import type { AgentCaller } from '../../base/caller.ts'
import { isWithin } from '../../base/home/index.ts'
import type { ClaimsBlock, Project, Subject, SubjectKind, Version } from '../../contract/index.ts'
import type { Effect } from '../../guards/pipeline/index.ts'
import type { Turn } from '../../records/conversations/index.ts'
import type { ClaimsLayer } from '../claims/index.ts'
import type { AgentWorkNeeds } from './needs.ts'

/** A run, which is named by its id, stands for every subject in its contract. */
export interface Work {
  kind: SubjectKind | 'run'
  name: string
}

/** Keeps what each turn works on, and says at its end which claims about that are not supported. */
export interface TurnWork {
  note(conversationId: string, work: Work): void
}

export function trackTurnWork(needs: AgentWorkNeeds): TurnWork {
  const { store, conversations, library, runs, claims, projects, pipeline, turns } = needs

  function note(conversationId: string, { kind, name }: Work): void {
    store.run(
      `INSERT OR IGNORE INTO turn_work
       SELECT id, ?, ? FROM turns WHERE conversation_id = ? ORDER BY id DESC LIMIT 1`,
      kind,
      name,
      conversationId,
    )
  }

  function noteProjects(conversationId: string, effects: Effect[]): void {
    if (!effects.some(mayChangeFiles) || !claims.layer()) return

    const { personId, agentId } = conversations.byId(conversationId)
    for (const project of projects.visibleTo(needs.callerOf(personId, agentId))) {
      if (effects.some((effect) => touches(effect, project)))
        note(conversationId, { kind: 'project', name: project.name })
    }
  }

  function subjectsOf({ contracts }: ClaimsLayer, work: Work[]): Subject[] {
    const subjects = work.flatMap(({ kind, name }): Subject[] => {
      if (kind !== 'run') return [{ kind, name }]
      const run = runs.byId(name)
      return run ? contracts.ledgerOf(run).subjects : []
    })
    const distinct = new Map(subjects.map(({ kind, name }) => [`${kind} ${name}`, { kind, name }]))
    return [...distinct.values()]
  }

  /** Undefined for what has been put away since. */
  async function activeVersion(
    caller: AgentCaller,
    { kind, name }: Subject,
  ): Promise<Version | undefined> {
    const catalogue = library.of(caller.person.id)
    if (kind === 'workflow') return catalogue.workflow(name)?.version
    if (kind === 'step') return catalogue.customStep(name)?.version

    const project = projects.visibleTo(caller).find((each) => each.name === name)
    return project && (await projects.treeOf(project)).version
  }

  async function unsupportedIn({ id, thread }: Turn): Promise<ClaimsBlock | undefined> {
    const work = store.all<Work>(
      'SELECT kind, name FROM turn_work WHERE turn_id = ? ORDER BY rowid',
      id,
    )
    const layer = work.length > 0 && claims.layer()
    if (!layer) return undefined

    const { personId, agentId } = thread
    const subjects: ClaimsBlock['ledger']['subjects'] = []
    for (const subject of subjectsOf(layer, work)) {
      if (!layer.book.hasClaims(personId, subject)) continue
      const version = await activeVersion(needs.callerOf(personId, agentId), subject)
      if (!version) continue

      const entry = layer.verifier.entryOf(personId, subject, version)
      const open = entry.claims.filter(({ status }) => status !== 'supported')
      if (open.length > 0) subjects.push({ ...entry, claims: open })
    }
    return subjects.length > 0
      ? { type: 'claims', ledger: { state: 'settled', subjects } }
      : undefined
  }

  pipeline.onStart(({ conversationId }, effects) => noteProjects(conversationId, effects))
  turns.onWoken(({ thread }, wakes) => {
    for (const { runId } of wakes) if (runId) note(thread.id, { kind: 'run', name: runId })
  })
  turns.onEnding("whether the claims about this turn's work hold", unsupportedIn)

  return { note }
}

function mayChangeFiles(effect: Effect): boolean {
  return effect.kind === 'command' || (effect.kind === 'file' && effect.access === 'write')
}

/** A command can leave the folder that it starts in, so one that names the project's counts too. */
function touches(effect: Effect, { path }: Project): boolean {
  if (effect.kind === 'file') return effect.access === 'write' && isWithin(effect.path, path)
  if (effect.kind !== 'command') return false
  return isWithin(effect.cwd, path) || effect.line.includes(basename(path))
}
