import type { AgentCaller, Caller, Handlers } from '../../../base/caller.ts'
import { excerpt } from '../../../base/text.ts'
import {
  CroftError,
  type GatePolicy,
  gatePolicy,
  isAdult,
  type Parsed,
  type PolicySetting,
  type PolicyTarget,
} from '../../../contract/index.ts'
import type { AuditLog } from '../audit/index.ts'
import type { IntegrityNeeds } from '../needs.ts'

export interface Terms {
  policy: GatePolicy
  judge: boolean
}

export interface Policies {
  termsOf(caller: AgentCaller): Terms
  handlers: Handlers<'gate.policies' | 'gate.setPolicy'>
}

interface Choice {
  kind: PolicyTarget['kind']
  target: string
  policy: GatePolicy | null
  judge: number
}

const rank = (policy: GatePolicy) => gatePolicy.options.indexOf(policy)

function strictest(all: (GatePolicy | null)[]): GatePolicy {
  return gatePolicy.options.findLast((each) => all.includes(each)) ?? 'standard'
}

export function createPolicies(needs: IntegrityNeeds, audit: AuditLog): Policies {
  const { store, events, people, agents } = needs

  const choicesOf = (personId: string) =>
    store.all<Choice>(
      'SELECT kind, target, policy, judge FROM gate_policies WHERE person_id = ?',
      personId,
    )

  /** A relaxed gate lets the household's own decisions by, so it takes an adult's leave. */
  function leastFor({ person }: Caller, choices: Choice[]): GatePolicy {
    if (isAdult(person.role)) return 'relaxed'
    return choices.find(({ kind }) => kind === 'person')?.policy ?? 'standard'
  }

  function termsOf(caller: AgentCaller): Terms {
    const choices = choicesOf(caller.person.id)
    const projects = choices.some(({ kind }) => kind === 'project') ? needs.projectsOf(caller) : []
    const targets = [caller.person.id, caller.agent.id, ...projects.map(({ id }) => id)]
    const applying = choices.filter(({ target }) => targets.includes(target))

    const own = applying.filter(({ kind }) => kind !== 'person').map(({ policy }) => policy)
    const policy = strictest([strictest(own), leastFor(caller, choices)])
    return { policy, judge: policy === 'strict' || applying.some(({ judge }) => judge === 1) }
  }

  function wardsOf({ person }: Caller) {
    return isAdult(person.role) ? people.all().filter(({ role }) => !isAdult(role)) : []
  }

  function settingsOf(caller: Caller): PolicySetting[] {
    const own = choicesOf(caller.person.id)
    const chosen = (choices: Choice[], id: string) => {
      const choice = choices.find(({ target }) => target === id)
      return { policy: choice?.policy ?? null, judge: choice?.judge === 1 }
    }
    return [
      ...agents.each(caller).map((each): PolicySetting => {
        const { id, name } = each.agent
        return { kind: 'agent', name, ...chosen(own, id), inForce: termsOf(each).policy }
      }),
      ...needs
        .projectsOf(caller)
        .map(({ id, name }): PolicySetting => ({ kind: 'project', name, ...chosen(own, id) })),
      ...wardsOf(caller).map(({ id, name }): PolicySetting => ({
        kind: 'person',
        name,
        ...chosen(choicesOf(id), id),
      })),
    ]
  }

  /** Whose row it is, and the id of what it is about. */
  function locate(caller: Caller, { kind, name }: PolicyTarget): [string, string] {
    if (kind === 'agent') return [caller.person.id, agents.narrow(caller, name).agent.id]
    if (kind === 'project') {
      const project = needs.projectsOf(caller).find((each) => each.name === name)
      if (project) return [caller.person.id, project.id]
      throw new CroftError('not_found', `There is no project "${excerpt(name, 60)}".`, {
        remedy: 'See croft projects list.',
      })
    }

    if (!isAdult(caller.person.role))
      throw new CroftError('forbidden', 'Only an adult can set the policy for a child or a guest.')
    const ward = people.named(name)?.person
    if (ward && !isAdult(ward.role)) return [ward.id, ward.id]
    throw new CroftError('not_found', `There is no child or guest "${excerpt(name, 60)}".`)
  }

  function setPolicy(input: Parsed<'gate.setPolicy'>, caller: Caller): void {
    const [personId, target] = locate(caller, input.target)
    const choices = choicesOf(personId)
    const least = leastFor(caller, choices)
    if (input.policy && rank(input.policy) < rank(least)) {
      throw new CroftError('forbidden', `Your agents are checked at least as ${least}.`, {
        remedy: 'An adult can change that in Decisions, under Gate.',
      })
    }

    const before = choices.find((each) => each.target === target)
    const policy = input.policy === undefined ? (before?.policy ?? null) : input.policy
    const judge = input.judge ?? before?.judge === 1
    const { kind, name } = input.target
    const judging = judge ? ', and a chat model judges doubts' : ''
    // A child's name stays out of the adult's log, which would keep it after the child is erased.
    const [logOf, subject] =
      kind === 'person' ? [personId, 'all your agents, by an adult'] : [caller.person.id, name]

    store.transaction(() => {
      store.run(
        'INSERT OR REPLACE INTO gate_policies VALUES (?, ?, ?, ?, ?)',
        ...[personId, target, kind, policy, Number(judge)],
      )
      audit.append({
        type: 'policy',
        personId: logOf,
        agentId: kind === 'agent' ? target : undefined,
        facts: { policy: policy ?? undefined },
        words: { summary: `Policy for ${subject}: ${policy ?? 'none chosen'}${judging}` },
      })
      for (const id of new Set([personId, caller.person.id]))
        events.record(id, { type: 'gate.changed' })
    })
  }

  return {
    termsOf,
    handlers: {
      'gate.policies': (_input, caller) => ({
        policies: settingsOf(caller),
        least: leastFor(caller, choicesOf(caller.person.id)),
      }),
      'gate.setPolicy'(input, caller) {
        setPolicy(input, caller)
        return {}
      },
    },
  }
}
