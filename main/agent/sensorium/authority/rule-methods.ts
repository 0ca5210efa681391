import type { Caller, Handlers } from '../../../base/caller.ts'
import {
  bodyActs,
  CroftError,
  type Output,
  type SenseRule,
  senseFields,
} from '../../../contract/index.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { SensoriumParts } from '../parts.ts'
import { policyOn, readSetting, writeSetting } from '../settings.ts'
import { viewFor } from '../views.ts'
import { fieldsOf, requireSound } from './conditions.ts'
import { questionOn } from './intentions.ts'
import type { Rule } from './rules.ts'

type Name =
  `senses.${'settings' | 'setPolicy' | 'setPresence' | 'rules' | 'setRule' | 'removeRule'}`

export function createRuleMethods(needs: SensoriumNeeds, parts: SensoriumParts): Handlers<Name> {
  const { store, events, inbox, machine } = needs
  const { plexuses, rules, holding, notices } = parts

  function shown(rule: Rule): SenseRule {
    const { personId: _personId, isMet: _isMet, ...rest } = rule
    return { ...rest, isHolding: holding.isHolding(rule), cannot: obstacleTo(rule) }
  }

  function obstacleTo({ personId, when }: Rule): string | null {
    if (when.kind !== 'squeeze' && !('field' in when)) {
      const names = parts.sources.seenBy(personId).map(({ name }) => name)
      const isKnown = when.source === undefined || names.includes(when.source)
      return isKnown ? null : 'You have no source of that name.'
    }

    const field = when.kind === 'squeeze' ? 'grip' : when.field
    if (senseFields[field].isPresence && !plexuses.hasPresence(personId))
      return 'Your presence is switched off.'
    const { isAbsent, why = null } = viewFor(parts, personId, field, needs.clock.now().getTime())
    return isAbsent ? why : null
  }

  /** A yes is for the rule as it was when it asked. */
  function changing({ person }: Caller, id: string | undefined, change: () => void): void {
    const before = rules.of(person).find((rule) => rule.id === id)
    store.transaction(() => {
      change()
      if (before) inbox.withdraw('approval', questionOn(before))
      notices.release(person.id)
    })
  }

  function erasePresence({ person }: Caller): void {
    parts.chronology.erasePresence(person.id)
    notices.erasePresence(person.id)
    parts.sources.forgetPresence(person.id)
    parts.sources.save()
    for (const rule of rules.of(person)) {
      if (!fieldsOf(rule).some((field) => senseFields[field].isPresence)) continue
      rules.mark(rule, { isMet: false, actedAt: null })
      inbox.withdraw('approval', questionOn(rule))
    }
  }

  return {
    'senses.settings'(_input, { person }) {
      const acts = bodyActs.map((act) => {
        const cannot = act === 'notify' ? undefined : machine.hands.cannot(act)
        return [act, { policy: policyOn(store, act), cannot: cannot ?? null }]
      })
      return {
        presence: plexuses.hasPresence(person.id),
        acts: Object.fromEntries(acts) as Output<'senses.settings'>['acts'],
        workWaits: holding.work() ?? null,
        questionsWait: holding.questions(person.id),
      }
    },

    'senses.setPolicy'({ act, policy }, { person }) {
      writeSetting(store, 'acts', { ...readSetting(store, 'acts'), [act]: policy })
      events.announce(person.id, { type: 'senses.changed' })
      return {}
    },

    'senses.setPresence'({ on }, caller) {
      store.transaction(() => {
        plexuses.setPresence(caller.person.id, on)
        if (!on) erasePresence(caller)
      })
      notices.release(caller.person.id)
      events.announce(caller.person.id, { type: 'senses.changed' })
      return {}
    },

    'senses.rules': (_input, { person }) => ({ rules: rules.of(person).map(shown) }),

    'senses.setRule'({ id: given, ...draft }, caller) {
      const { person } = caller
      requireSound(draft)
      if (draft.action.kind === 'wake')
        draft.action.agent = needs.agents.narrow(caller, draft.action.agent).agent.name
      if (draft.action.kind === 'hold_work' && person.role !== 'owner')
        throw new CroftError('forbidden', "Only the owner can hold back the household's work.")

      let id = given
      changing(caller, given, () => (id = rules.set(person, draft, given)))
      const rule = rules.of(person).find((each) => each.id === id)
      if (!rule) throw new Error('a rule was stored and is not there')
      return shown(rule)
    },

    'senses.removeRule'({ id }, caller) {
      changing(caller, id, () => rules.remove(caller.person, id))
      return {}
    },
  }
}
