import type { AgentCaller } from '../../../base/caller.ts'
import { parseInput } from '../../../base/failures.ts'
import { newId, sha256 } from '../../../base/ids.ts'
import { excerpt, fold } from '../../../base/text.ts'
import {
  CroftError,
  entryLimits,
  entryText,
  type InboxAnswer,
  type ProposedEntry,
} from '../../../contract/index.ts'
import type { IntegrityNeeds } from '../needs.ts'
import { type Changes, type NewEntry, nounOf, type Revision } from './changes.ts'
import { placeOf, requireEntry, requireSay } from './places.ts'

export type Wish =
  | { to: 'add'; entry: NewEntry }
  | { to: 'supersede'; id: string; revision: Revision }
  | { to: 'retire'; id: string }

/** Puts an agent's wish in its person's inbox, and returns the item's id. Nothing comes into force. */
export type Propose = (caller: AgentCaller, wish: Wish, conversationId?: string) => string

interface Proposal {
  wish: Wish
  stamp: Pick<Revision, 'key' | 'proposedBy'>
}

const prefix = 'entry/'

export function createProposals(needs: IntegrityNeeds, changes: Changes): Propose {
  const { inbox } = needs

  inbox.handle<Proposal>(
    'proposal',
    {
      async apply({ answer, payload: { wish, stamp }, person, text }) {
        if (answer === 'discard') return
        if (wish.to === 'retire') return changes.retire(person, wish.id)

        const edited = text === undefined ? {} : { text: parseInput(entryText, text, 'The text') }
        await (wish.to === 'add'
          ? changes.add(person, { ...wish.entry, ...edited, ...stamp })
          : changes.supersede(person, wish.id, { ...wish.revision, ...edited, ...stamp }))
      },
    },
    prefix,
  )

  function shown(caller: AgentCaller, wish: Wish): ProposedEntry {
    if (wish.to === 'add') {
      const { kind, text, reason, rule, scope } = wish.entry
      return { kind, text, reason, rule, scope: placeOf(needs, caller, scope).scope }
    }

    const { kind, scope, ...was } = requireEntry(needs, caller, wish.id).entry
    if (was.status !== 'in_force')
      throw new CroftError('invalid_input', `That ${nounOf({ kind })} is no longer in force.`)
    if (wish.to === 'retire') return { kind, scope, text: was.text, retires: true }

    const { text = was.text, reason = was.reason, rule = was.rule } = wish.revision
    return { kind, scope, text, reason, rule, replaces: was.text }
  }

  function refuseIfForgotten(caller: AgentCaller, proposed: ProposedEntry): void {
    const { text, reason = '', replaces, retires } = proposed
    const screen = needs.door.screenFor(caller)
    if (retires || screen?.firstIn(`${text}\n${reason}`, replaces) === undefined) return
    throw new CroftError('forgotten', 'That would bring back something that a person deleted.', {
      remedy: 'Nothing was proposed. A person can add it themselves.',
    })
  }

  return (caller, wish, conversationId) => {
    const { person, agent } = caller
    const proposed = shown(caller, wish)
    requireSay(caller, proposed.scope)
    refuseIfForgotten(caller, proposed)

    // The same wish twice is one card.
    const own = `${prefix}${person.id}/${agent.id}/`
    const { kind, scope, text } = proposed
    const about = [wish.to, 'id' in wish ? wish.id : null, kind, scope, fold(text)]
    const subject = own + sha256(JSON.stringify(about))
    const open = inbox.subjects('proposal', own)
    if (!open.includes(subject) && open.length >= entryLimits.openProposals) {
      throw new CroftError(
        'too_large',
        `${agent.name} has ${open.length} proposals waiting, which is the most.`,
        { remedy: `Propose no more until ${person.name} has answered some.` },
      )
    }

    const answers: InboxAnswer[] = proposed.retires ? ['accept'] : ['accept', 'edit']
    const verb = { add: 'a', supersede: 'to revise a', retire: 'to retire a' }[wish.to]
    return inbox.ask({
      kind: 'proposal',
      personId: person.id,
      subject,
      revision: sha256(JSON.stringify(proposed)),
      payload: { wish, stamp: { key: newId(), proposedBy: agent.name } } satisfies Proposal,
      card: {
        title: `${agent.name} proposes ${verb} ${nounOf(proposed)}: ${excerpt(text, 80)}`,
        reason: "Only a person's word binds. Nothing changes unless you accept.",
        answers: [...answers, 'discard'],
        agent: agent.name,
        conversationId,
        // By this, an erasure of the entry's note finds the card that quotes it.
        target: 'id' in wish ? requireEntry(needs, caller, wish.id).note : undefined,
        proposed,
      },
    })
  }
}
