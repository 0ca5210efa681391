import type { Caller } from '../../../base/caller.ts'
import { newId } from '../../../base/ids.ts'
import { excerpt } from '../../../base/text.ts'
import {
  contradictionLimits,
  entryLimits,
  type Finding,
  type GovernedEntry,
  type InboxAnswer,
  isAdult,
  type Ruling,
  type Statement,
} from '../../../contract/index.ts'
import type { GovernedAction } from '../governed-action.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { sentencesOf } from '../wording/index.ts'
import type { Settled } from './settled.ts'

type Pinned = Pick<GovernedEntry, 'id' | 'revision'>

export interface Payload {
  /** The old one, then the new one if that is an entry. The item lapses when either changes. */
  entries: [Pinned] | [Pinned, Pinned]
  /** Erasing any of these notes takes the item with it. */
  notes: string[]
  /** What an answer settles. */
  pairs: string[]
  isHouseholds?: boolean
  said?: { text: string; conversationId?: string; auditId: string; finding: number; key: string }
}

/** Puts contradictions in the inbox, each pair once, and takes out those that no longer stand. */
export interface Cards {
  raiseFor: (action: GovernedAction, ruling: Ruling & { auditId: string }) => void
  /** False if it was not raised, as it is open or has been answered. */
  raiseBetween(person: Caller, ids: [string, string], finding: Finding): boolean
  isFull(personId: string): boolean
  withdrawFalseAlarm: (auditId: string, finding: Finding) => void
  withdrawLapsed: () => void
}

const kind = 'contradiction'
const pinned = ({ id, revision }: Pinned): Pinned => ({ id, revision })
const mayChange = ({ person }: Caller, { scope }: GovernedEntry) =>
  scope.kind !== 'household' || isAdult(person.role)

export function createCards(
  { store, inbox, door, clock }: IntegrityNeeds,
  settled: Settled,
): Cards {
  const isFull = (personId: string) =>
    inbox.subjects(kind, `${personId}/`).length >= contradictionLimits.open

  function inForce(id: string | undefined) {
    const row = id === undefined ? undefined : door.entries.find(id)
    return row?.entry?.status === 'in_force' ? { ...row.entry, change: row.change } : undefined
  }

  const pairsAgainst = (entry: GovernedEntry, { text }: GovernedEntry) =>
    [...new Set([text, ...Array.from(sentencesOf(text), (sentence) => sentence.text)])].map(
      (words) => settled.pairOf(entry, words),
    )

  function raiseSaid(action: GovernedAction, auditId: string, finding: Finding, position: number) {
    const { caller, conversationId } = action
    const personId = caller.person.id
    const old = inForce(finding.entry?.id)
    // A child could give no answer but that the household's word stands.
    if (!old || !mayChange(caller, old)) return

    const text = finding.quote ?? action.text
    const pair = settled.pairOf(old, text)
    const subject = `${personId}/${pair}`
    if (settled.answerTo(personId, pair) || inbox.find(kind, subject)) return
    if (text.length > entryLimits.textCharacters || isFull(personId)) return

    const written = action.tool?.effects.find((effect) => effect.kind === 'note')
    const said: Statement = {
      ...{ text, kind: action.kind === 'note' ? 'note' : 'reply', note: written?.id },
      ...{ by: caller.agent.name, at: clock.now().toISOString(), conversationId },
    }
    inbox.ask({
      ...{ kind, personId, subject, revision: auditId },
      payload: {
        entries: [pinned(old)],
        notes: [old.note, said.note ?? []].flat(),
        pairs: [pair],
        said: { text, conversationId, auditId, finding: position, key: newId() },
      } satisfies Payload,
      card: {
        title: `${caller.agent.name} went against “${excerpt(old.text, 80)}”`,
        reason: finding.reason,
        answers: ['keep_old', 'take_new', 'edit', 'both_true', 'false_alarm'],
        agent: caller.agent.name,
        contradiction: { old: statementOf(old), new: said },
      },
    })
  }

  return {
    isFull,

    raiseFor(action, { findings, auditId }) {
      if (action.kind !== 'reply' && action.kind !== 'note') return
      const against = [...findings.entries()].filter(([, each]) => each.validator === 'memory')
      for (const [position, finding] of against.slice(0, contradictionLimits.forEachStatement))
        raiseSaid(action, auditId, finding, position)
    },

    raiseBetween(caller, ids, finding) {
      const both = ids.flatMap((id) => inForce(id) ?? [])
      const [old, recent] = both.toSorted(
        (one, other) =>
          (one.decidedAt ?? '').localeCompare(other.decidedAt ?? '') || one.change - other.change,
      )
      if (!old || !recent) return false
      const isKeptFromGuests = (each: GovernedEntry) =>
        each.scope.kind === 'household' && !each.forGuests
      if (caller.person.role === 'guest' && both.some(isKeptFromGuests)) return false

      const personId = caller.person.id
      const pair = settled.pairOf(old, recent.text)
      const subject = `${personId}/${pair}`
      if (settled.answerTo(personId, pair) || inbox.find(kind, subject)) return false

      const answers: InboxAnswer[] = [
        ...(mayChange(caller, recent) ? (['keep_old'] as const) : []),
        ...(mayChange(caller, old) ? (['take_new'] as const) : []),
        ...(both.every((each) => mayChange(caller, each)) ? (['both_true'] as const) : []),
      ]
      if (answers.length === 0) return false
      inbox.ask({
        ...{ kind, personId, subject, revision: pair },
        payload: {
          entries: [pinned(old), pinned(recent)],
          notes: [old.note, recent.note],
          pairs: [...pairsAgainst(old, recent), ...pairsAgainst(recent, old)],
          isHouseholds: both.every(({ scope }) => scope.kind === 'household'),
        } satisfies Payload,
        card: {
          title: `A new ${recent.kind} goes against “${excerpt(old.text, 80)}”`,
          reason: `Both are in force until you answer.${finding.by === 'deterministic' ? '' : ' A model on this computer noticed it.'}`,
          answers,
          contradiction: { old: statementOf(old), new: statementOf(recent) },
        },
      })
      return true
    },

    withdrawFalseAlarm(auditId, { validator, entry, quote }) {
      if (validator !== 'memory' || !entry || quote === undefined) return
      const sql = 'SELECT person_id AS personId FROM audit_entries WHERE number = ?'
      const { personId } = store.one<{ personId: string }>(sql, Number(auditId))
      inbox.withdraw(kind, `${personId}/${settled.pairOf(entry, quote)}`)
    },

    withdrawLapsed() {
      const lapsed = store.all<{ subject: string }>(
        `SELECT DISTINCT subject FROM inbox_items, json_each(payload, '$.entries') AS pinned
         WHERE kind = '${kind}' AND state = 'open' AND NOT EXISTS (
           SELECT 1 FROM governed_entries AS entries JOIN notes ON notes.id = note_id
           WHERE entries.id = pinned.value ->> 'id' AND revision = pinned.value ->> 'revision')`,
      )
      if (lapsed.length > 0)
        store.transaction(() => lapsed.forEach(({ subject }) => inbox.withdraw(kind, subject)))
    },
  }
}

function statementOf(entry: GovernedEntry): Statement {
  const { text, scope, note, decidedBy, source } = entry
  // A note that was written by hand may give any words for its time.
  const time = new Date(entry.decidedAt ?? NaN)
  return {
    ...{ text, scope, note, by: decidedBy, kind: entry.kind === 'decision' ? 'decision' : 'fact' },
    at: Number.isNaN(time.getTime()) ? undefined : time.toISOString(),
    // The household's entries may come from someone else's conversation.
    conversationId: scope.kind === 'household' ? undefined : source?.conversationId,
  }
}
