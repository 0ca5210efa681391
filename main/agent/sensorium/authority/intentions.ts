import { toCroftError } from '../../../base/failures.ts'
import {
  describeCondition,
  describeSenseAction,
  describeSenseRule,
} from '../../../contract/index.ts'
import { type Chronology, isAboutPresence } from '../chronology.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { Notable } from '../plexus/index.ts'
import type { Situation } from './conditions.ts'
import { decide } from './decide.ts'
import type { Notices } from './notices.ts'
import type { Rule, Rules } from './rules.ts'

/** Puts an impulse to authority, and carries it out if it is accepted, now or by a person later. */
export type Propose = (rule: Rule, notable: Notable, situation: Situation) => void

interface IntentionParts {
  rules: Rules
  chronology: Chronology
  notices: Notices
}

interface Asked {
  ruleId: string
  impulse: number
  notable: Notable
}

const subjectPrefix = 'impulse '
export const questionOn = ({ personId, id }: Rule): string => `${subjectPrefix}${personId} ${id}`

export function createIntentions(needs: SensoriumNeeds, parts: IntentionParts): Propose {
  const { store, clock, inbox, conversations, turns } = needs
  const { rules, chronology, notices } = parts

  function wake(rule: Rule, agent: string, notable: Notable, prompt = ''): void {
    const caller = needs.agents.narrow(needs.people.callerOf(rule.personId), agent)
    const title = `When ${describeCondition(rule.when)}`
    const told = `${notable.text}\n${caller.person.name} made this rule: ${describeSenseRule(rule)}`
    const word = { title, text: prompt ? `${told}\nThey added: ${prompt}` : told }

    const id = rules.conversationOf(rule)
    const earlier = id === undefined ? undefined : conversations.byId(id)
    if (earlier?.agentId === caller.agent.id && turns.wake(earlier, word)) return
    const thread = conversations.begin(caller)
    conversations.retitle(thread, title)
    rules.setConversation(rule, thread.id)
    turns.wake(thread, word)
  }

  function carryOut(rule: Rule, notable: Notable, acceptedBy: string, impulse?: number): void {
    const { personId, action } = rule
    const [isPresence, at] = [isAboutPresence(notable), clock.now().getTime()]
    const note = (text: string) =>
      chronology.add(personId, { ...notable, kind: 'intention', at, text, impulse })
    try {
      store.transaction(() => {
        if (action.kind === 'notify')
          notices.post(personId, { from: 'Croft', text: notable.text, isPresence })
        if (action.kind === 'wake') wake(rule, action.agent, notable, action.prompt)
        note(`Accepted by ${acceptedBy}: ${describeSenseAction(action)}.`)
      })
    } catch (error) {
      const text = `A rule could not ${describeSenseAction(action)}: ${toCroftError(error).message}`
      note(text)
      notices.post(personId, { from: 'Croft', text, isPresence })
    }
  }

  function ask(rule: Rule, notable: Notable, impulse: number): void {
    const title = `${notable.text} Shall Croft ${describeSenseAction(rule.action).replace(/ me$/, ' you')}?`
    inbox.ask({
      kind: 'approval',
      personId: rule.personId,
      subject: questionOn(rule),
      revision: String(impulse),
      card: {
        title,
        reason: `Your rule asks first: ${describeSenseRule(rule)}`,
        answers: ['allow', 'deny'],
      },
      payload: { ruleId: rule.id, impulse, notable } satisfies Asked,
    })
  }

  inbox.handle<Asked>(
    'approval',
    {
      apply({ payload: { ruleId, impulse, notable }, answer, person: { person } }) {
        const rule = rules.of(person).find(({ id }) => id === ruleId)
        if (rule && answer === 'allow' && !chronology.hasIntentionFor(person.id, impulse))
          carryOut(rule, notable, person.name, impulse)
        return Promise.resolve()
      },
    },
    subjectPrefix,
  )

  return (rule, notable, situation) => {
    const authority = decide({ rule, notable }, situation)
    const fate = {
      accepted: '',
      ask: ' You were asked.',
      refused: 'why' in authority ? ` Refused, since ${authority.why}.` : '',
    }[authority.verdict]
    const text = `A rule proposes to ${describeSenseAction(rule.action)}.${fate}`
    const at = situation.now
    const impulse = chronology.add(rule.personId, { ...notable, kind: 'impulse', at, text })
    if (authority.verdict === 'refused') return

    rules.mark(rule, { actedAt: new Date(at).toISOString() })
    if (authority.verdict === 'ask') ask(rule, notable, impulse)
    else carryOut(rule, notable, 'your rule')
  }
}
