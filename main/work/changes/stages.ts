import type { Caller } from '../../base/caller.ts'
import {
  type Authorship,
  changeLimits,
  type ChangeStage,
  CroftError,
  type Parsed,
  type StageName,
  stageName,
} from '../../contract/index.ts'
import { noteId, parseNote } from '../../records/vault/index.ts'
import type { Criteria } from './criteria.ts'
import type { ChangeNeeds } from './needs.ts'
import { problemOf, termsOf } from './plan-terms.ts'
import { type Mark, requireOpen, type Shelf, type StoredChange } from './shelf.ts'

export type Staged = Record<StageName, ChangeStage>

type Writing = Omit<Parsed<'changes.write'>, 'id'> & {
  /** The revision that its writer was shown, if that may not be the one in force. */
  from?: string | null
}

export interface Stages {
  read(change: StoredChange): Promise<Staged>
  /** A stage's text as it was at some revision. Undefined once its note is erased. */
  textAt(change: StoredChange, stage: StageName, revision: string): Promise<string | undefined>
  write(change: StoredChange, writing: Writing, writer: Caller): Promise<void>
  approve(change: StoredChange, stage: StageName, revision: string): Promise<void>
}

export function stageBefore(stage: StageName): StageName | undefined {
  return stageName.options[stageName.options.indexOf(stage) - 1]
}

/** The marks are those of this stage. An edit made elsewhere has none, and keeps the last one's tie. */
export function stateOf(
  revision: string | null,
  marks: Mark[],
  before: ChangeStage | undefined,
): ChangeStage['state'] {
  const last = marks.at(-1)
  if (revision === null) return 'empty'
  if (before && last && (before.state === 'stale' || last.from !== before.revision)) return 'stale'
  return last?.act === 'approved' && last.revision === revision ? 'approved' : 'draft'
}

/** Refuses unless that stage, and each before it, is approved as it stands. */
export function requireApproved(staged: Staged, upTo: StageName | undefined): void {
  if (upTo === undefined) return
  requireApproved(staged, stageBefore(upTo))
  const { state } = staged[upTo]
  if (state === 'approved') return

  const how = { empty: 'is not written', draft: 'is not approved', stale: 'is stale' }[state]
  throw new CroftError('out_of_order', `The ${upTo} ${how}.`, {
    remedy: `A person must approve the ${upTo} first.`,
  })
}

export function createStages(needs: ChangeNeeds, shelf: Shelf, criteria: Criteria): Stages {
  const { door } = needs

  function noteOf({ agent: { person, agent }, slug }: StoredChange, stage: StageName): string {
    return noteId(door.vaultOf(person.id, agent.id), `changes/${slug}/${stage}.md`)
  }

  async function readNote(change: StoredChange, stage: StageName, revision?: string) {
    try {
      const input = { id: noteOf(change, stage), revision }
      const note = await door.handlers['notes.read'](input, change.person)
      return { revision: note.revision, text: parseNote(note.text).body.trim() }
    } catch (error) {
      if (error instanceof CroftError && error.code === 'not_found') return undefined
      throw error
    }
  }

  async function read(change: StoredChange): Promise<Staged> {
    const allMarks = shelf.marksOf(change)

    async function stageOf(stage: StageName, before?: ChangeStage): Promise<ChangeStage> {
      const marks = allMarks.filter((mark) => mark.stage === stage)
      // What was decided on stays as it was, whatever becomes of the notes.
      const fixed = change.ending ? marks.findLast(({ act }) => act === 'approved') : undefined
      const { revision = null, text = '' } = (await readNote(change, stage, fixed?.revision)) ?? {}
      const state = stateOf(revision, fixed ? [fixed] : marks, before)
      const from = (fixed ?? marks.at(-1))?.from ?? null
      return { stage, note: noteOf(change, stage), state, revision, text, from }
    }

    const brief = await stageOf('brief')
    const outline = await stageOf('outline', brief)
    return { brief, outline, plan: await stageOf('plan', outline) }
  }

  return {
    read,
    textAt: async (change, stage, revision) => (await readNote(change, stage, revision))?.text,

    async write(change, { stage, text, expectedRevision, from }, writer) {
      requireOpen(change)
      const [staged, before] = [await read(change), stageBefore(stage)]
      if (from === undefined) requireApproved(staged, before)

      const description = `The ${stage} of the change "${change.title}"`
      const note = { id: staged[stage].note, text: `${text}\n`, expectedRevision, description }
      // An agent's words pass the gate, and are signed with its key.
      const { revision } = await needs.handlers()['notes.write'](note, writer)
      const origin = from ?? (before ? staged[before].revision : null)
      if (revision === staged[stage].revision && origin === staged[stage].from) return
      shelf.mark(change, { stage, revision, from: origin, act: 'drafted', by: authorOf(writer) })
    },

    async approve(change, stage, revision) {
      requireOpen(change)
      const [staged, before] = [await read(change), stageBefore(stage)]
      requireApproved(staged, before)
      requireApprovable(staged[stage], revision)
      if (staged[stage].state === 'approved') return

      if (stage === 'plan') await criteria.claim(change, termsOf(staged.plan.text).criteria)
      const from = before ? staged[before].revision : null
      shelf.mark(change, { stage, revision, from, act: 'approved', by: authorOf(change.person) })
    },
  }
}

function requireApprovable({ stage, text, revision }: ChangeStage, seen: string): void {
  if (text === '') throw new CroftError('out_of_order', `The ${stage} is not written.`)
  if (revision !== seen) {
    throw new CroftError('revision_conflict', `The ${stage} has changed since you read it.`, {
      remedy: 'Read it again.',
    })
  }
  if (text.length > changeLimits.stageCharacters) {
    const most = changeLimits.stageCharacters.toLocaleString('en')
    throw new CroftError('too_large', `The ${stage} is over ${most} characters long.`)
  }

  const problem = stage === 'plan' ? problemOf(termsOf(text)) : undefined
  if (problem === undefined) return
  throw new CroftError('invalid_input', problem, {
    remedy: 'Write each criterion like this: - Totals are in cents. Check: `npm test`',
  })
}

function authorOf({ person, agent }: Caller): Authorship {
  return agent ? { kind: 'agent', name: agent.name } : { kind: 'person', name: person.name }
}
