import type { Caller } from '../../../base/caller.ts'
import { CroftError, type GovernedEntry } from '../../../contract/index.ts'
import {
  type BulkChange,
  type BulkRefusal,
  endedNote,
  entryIdOf,
  entryNote,
  newEntryPath,
  noteId,
} from '../../../records/vault/index.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { checkRule } from '../validators/invariant/index.ts'
import type { Canons } from './canons.ts'
import { type FoundEntry, type Place, placeOf, requireEntry, requireSay } from './places.ts'

/** `key` fixes the new note's name, so that a change which is made again after a crash is made once. */
export type Revision = Partial<
  Pick<GovernedEntry, 'text' | 'reason' | 'rule' | 'forGuests' | 'source' | 'proposedBy'>
> & { key?: string }

export type NewEntry = Revision & Pick<GovernedEntry, 'kind' | 'text' | 'scope'>

/** Each is one commit by a person, in force when it returns. An agent is refused. */
export interface Changes {
  /** Returns the entry's id. */
  add(person: Caller, entry: NewEntry): Promise<string>
  /** Returns the new entry's id. What the revision leaves out stays as it was. */
  supersede(person: Caller, id: string, revision: Revision): Promise<string>
  /** Retiring twice does no harm. */
  retire(person: Caller, id: string): Promise<void>
}

const nouns = { fact: 'fact', decision: 'decision', rejection: 'rejected idea', invariant: 'rule' }

export const nounOf = ({ kind }: Pick<GovernedEntry, 'kind'>): string => nouns[kind]

export function createChanges(needs: IntegrityNeeds, canons: Canons): Changes {
  const { door, clock } = needs

  function creation({ person }: Caller, { scope }: Place, entry: NewEntry, supersedes?: string) {
    if (entry.forGuests && scope.kind !== 'household')
      throw new CroftError('invalid_input', "Only the household's entries can bind guests.")
    if (entry.rule && entry.kind !== 'invariant')
      throw new CroftError('invalid_input', `A ${nounOf(entry)} takes no "rule".`)

    const text = entryNote({
      ...entry,
      project: scope.kind === 'project' ? scope.name : undefined,
      decidedBy: person.name,
      decidedAt: clock.now().toISOString(),
      supersedes,
    })
    return { path: newEntryPath(entry.kind, entry.key), expected: null, content: Buffer.from(text) }
  }

  async function ending(caller: Caller, { path, entry }: FoundEntry, successor?: string) {
    const { text } = await door.handlers['notes.read']({ id: entry.note }, caller)
    const by = { by: caller.person.name, at: clock.now().toISOString(), successor }
    return { path, expected: entry.revision, content: Buffer.from(endedNote(text, by)) }
  }

  async function commit(caller: Caller, vault: string, summary: string, changes: BulkChange[]) {
    // What is there before the first load is no news to those who listen.
    await canons.catchUp()
    const [refused] = await door.bulk.write(caller, vault, { summary, changes, isWhole: true })
    if (refused) throw refusalOf(noteId(vault, refused[0]), refused[1])
    await canons.catchUp()
  }

  return {
    async add(caller, entry) {
      const place = placeOf(needs, caller, entry.scope)
      requireSay(caller, place.scope)
      await checkRule(entry.rule)
      const change = creation(caller, place, entry)
      const id = entryIdOf(place.vault, change.path)

      if (!door.entries.find(id))
        await commit(caller, place.vault, `Add a ${nounOf(entry)}`, [change])
      return id
    },

    async supersede(caller, id, revision) {
      const old = requireEntry(needs, caller, id)
      const { kind, scope, ...was } = old.entry
      requireSay(caller, scope)
      await checkRule(revision.rule)
      const { text = was.text, reason = was.reason, rule = was.rule } = revision
      const { forGuests = was.forGuests, source = was.source } = revision
      const entry = { ...revision, kind, scope, text, reason, rule, forGuests, source }
      const change = creation(caller, { vault: old.vault, scope }, entry, old.path)
      const successor = entryIdOf(old.vault, change.path)
      if (was.supersededBy === successor) return successor

      // A retired entry may be superseded: that is how it comes back.
      refuseIfSuperseded(old.entry)
      const changes = [await ending(caller, old, change.path), change]
      await commit(caller, old.vault, `Revise a ${nounOf(entry)}`, changes)
      return successor
    },

    async retire(caller, id) {
      const old = requireEntry(needs, caller, id)
      requireSay(caller, old.entry.scope)
      if (old.entry.status === 'retired') return

      refuseIfSuperseded(old.entry)
      await commit(caller, old.vault, `Retire a ${nounOf(old.entry)}`, [await ending(caller, old)])
    },
  }
}

function refuseIfSuperseded(entry: GovernedEntry): void {
  if (entry.status !== 'superseded') return
  throw new CroftError('revision_conflict', `That ${nounOf(entry)} has been superseded.`, {
    remedy: `Change the one that took its place: ${entry.supersededBy ?? 'see its history'}.`,
  })
}

function refusalOf(note: string, refusal: BulkRefusal): CroftError {
  if (refusal === 'held') {
    return new CroftError('revision_conflict', `${note} was edited outside Croft.`, {
      remedy: 'Accept or discard that edit in the inbox first.',
    })
  }
  if (refusal === 'changed') {
    return new CroftError('revision_conflict', `${note} has just changed.`, {
      remedy: 'Look at it again.',
    })
  }
  return new CroftError('invalid_input', `A note cannot be put at ${note}.`, {
    remedy: 'Spell its folders in lower case, and move away any file of the same name.',
  })
}
