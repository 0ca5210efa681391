import type { Foundation } from '../../base/foundation.ts'
import { sha256 } from '../../base/ids.ts'
import { excerpt, inPlainSight } from '../../base/text.ts'
import { type CroftError, isAdult, type Ruling } from '../../contract/index.ts'
import type { Answered, Inbox } from '../../records/inbox/index.ts'
import { mostOutsideQuestions, wishOf } from './approvals.ts'
import type { ActionGate, Deed } from './gating.ts'
import { heldBack, objectionsOf, stops } from './rulings.ts'

/** A hook or a step cannot wait for a person. It is refused, and a yes lets its next try through. */
export interface HeldWork {
  /** Why the deed may not go on, if it may not. `identity` is what makes two tries the same. */
  refusalOf(deed: Deed, ruling: Ruling, identity: unknown): CroftError | undefined
}

interface Held {
  personId: string
  agentId: string
  auditId: string | undefined
}

const prefix = 'once/'
const yesLastsMs = 24 * 60 * 60_000
const longestShown = 100_000

export function createHeldWork(needs: Foundation & { inbox: Inbox; gate: ActionGate }): HeldWork {
  const { store, clock, inbox, gate } = needs
  const oldestYes = () => new Date(clock.now().getTime() - yesLastsMs).toISOString()

  function apply({ payload, revision, answer }: Answered<Held>): Promise<void> {
    store.run('DELETE FROM single_yeses WHERE given_at < ?', oldestYes())
    if (answer === 'allow') {
      const sql = 'INSERT OR REPLACE INTO single_yeses VALUES (?, ?, ?, ?)'
      store.run(sql, revision, payload.personId, payload.agentId, clock.now().toISOString())
    }
    if (payload.auditId) gate.decided(payload.auditId, answer === 'allow' ? 'allowed' : 'refused')
    return Promise.resolve()
  }
  inbox.handle('escalation', { apply }, prefix)

  function ask({ caller, via, summary, text }: Deed, ruling: Ruling, fingerprint: string) {
    const { person, agent } = caller
    const own = `${prefix}${person.id}/${agent.id}/`
    const isAsked = inbox.find('escalation', own + fingerprint) !== undefined
    if (!isAsked && inbox.subjects('escalation', own).length >= mostOutsideQuestions)
      return `${person.name} must first answer what already waits in the inbox.`

    const shown = text.length > longestShown ? excerpt(text, longestShown) : text
    const inboxId = inbox.ask({
      kind: 'escalation',
      personId: person.id,
      needsAdult: !isAdult(person.role),
      subject: own + fingerprint,
      revision: fingerprint,
      payload: { personId: person.id, agentId: agent.id, auditId: ruling.auditId } satisfies Held,
      card: {
        title: wishOf(agent.name, summary),
        reason:
          'It could not wait for an answer, so it was refused. If you allow it, it may be tried once more within a day.',
        answers: ['allow', 'deny'],
        agent: agent.name,
        via,
        text: inPlainSight(shown) || undefined,
        ruling,
      },
    })
    return `It may be tried once more, unchanged, after a yes to the inbox item ${inboxId}.`
  }

  return {
    refusalOf(deed, ruling, identity) {
      if (stops(ruling)) return heldBack(ruling)
      if (ruling.verdict !== 'escalate') return undefined

      const { person, agent } = deed.caller
      const bound = [person.id, agent.id, deed.tool.name, identity, objectionsOf(ruling)]
      const fingerprint = sha256(JSON.stringify(bound))
      const sql = 'DELETE FROM single_yeses WHERE fingerprint = ? AND given_at >= ?'
      if (store.run(sql, fingerprint, oldestYes()) > 0) return undefined
      return heldBack(ruling, ask(deed, ruling, fingerprint))
    },
  }
}
