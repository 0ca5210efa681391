import type { Caller } from '../../base/caller.ts'
import { localDay } from '../../base/clock.ts'
import type { Foundation } from '../../base/foundation.ts'
import { plural } from '../../base/text.ts'
import { type Budget, CroftError, type Provider } from '../../contract/index.ts'
import type { Ledger } from './ledger.ts'

type Caps = Pick<Budget, 'dailyTokens' | 'dailyCost'>

/** A caller without an agent stands for all of that person's agents together. */
export interface Budgets {
  of(scope: Caller): Budget
  set(scope: Caller, caps: Partial<Caps>): void
  /** Why this caller may not send this model another request today. */
  bar(caller: Caller, provider: Provider): CroftError | undefined
}

const noCaps: Caps = { dailyTokens: null, dailyCost: null }

export interface BudgetNeeds extends Foundation {
  /** The caps that adults have set for a child or a guest. They count on top of that person's own. */
  allowanceOf: (personId: string) => Caps | undefined
}

/** Whose cap it is, and what can be done about it. */
interface Wording {
  whose: string
  whenReached: string
  whenUnpriced: string
}

const allowanceWording: Wording = {
  whose: 'that an adult set for you',
  whenReached: 'You can go on tomorrow, or ask an adult for more.',
  whenUnpriced: 'Ask an adult to give that model a price, or to set a cap on tokens instead.',
}

export function createBudgets(needs: BudgetNeeds, ledger: Ledger): Budgets {
  const { store, events, clock } = needs

  function capsOf({ person, agent }: Caller): Caps | undefined {
    return store.get(
      `SELECT daily_tokens AS dailyTokens, daily_cost AS dailyCost FROM budgets
       WHERE person_id = ? AND agent_id = ?`,
      person.id,
      agent?.id ?? '',
    )
  }

  function of(scope: Caller): Budget {
    const { person, agent } = scope
    const span = {
      personId: person.id,
      agentId: agent?.id ?? null,
      firstDay: localDay(clock.now()),
    }
    return { agent: agent?.name ?? null, ...(capsOf(scope) ?? noCaps), today: ledger.total(span) }
  }

  function allowanceBar({ person }: Caller, provider: Provider): CroftError | undefined {
    const { dailyTokens, dailyCost } = needs.allowanceOf(person.id) ?? noCaps
    if (dailyTokens === null && dailyCost === null) return undefined
    return barOf({ ...of({ person }), dailyTokens, dailyCost }, provider, allowanceWording)
  }

  return {
    of,

    set(scope, caps) {
      const current = capsOf(scope) ?? noCaps
      const { dailyTokens = current.dailyTokens, dailyCost = current.dailyCost } = caps
      store.transaction(() => {
        const sql = 'INSERT OR REPLACE INTO budgets VALUES (?, ?, ?, ?)'
        store.run(sql, scope.person.id, scope.agent?.id ?? '', dailyTokens, dailyCost)
        events.record(scope.person.id, { type: 'usage.changed' })
      })
    },

    bar: (caller, provider) =>
      allowanceBar(caller, provider) ??
      [caller, { person: caller.person }]
        .filter((scope) => capsOf(scope))
        .map((scope) => barOf(of(scope), provider, ownWording(scope)))
        .find((bar) => bar !== undefined),
  }
}

function ownWording({ agent }: Caller): Wording {
  return {
    whose: agent ? `for ${agent.name}` : 'for all your agents',
    whenReached: 'Raise it under Usage or with croft budgets set, or go on tomorrow.',
    whenUnpriced: 'Give that model a price (0 if it is free), or use a cap on tokens instead.',
  }
}

function barOf(
  { dailyTokens, dailyCost, today }: Budget,
  { name, price }: Provider,
  { whose, whenReached, whenUnpriced }: Wording,
) {
  const reached = (cap: string) =>
    new CroftError('budget_exceeded', `Today's cap of ${cap} ${whose} has been reached.`, {
      remedy: whenReached,
    })

  if (dailyTokens !== null && today.inputTokens + today.outputTokens >= dailyTokens) {
    return reached(plural(dailyTokens, 'token'))
  }
  if (dailyCost === null) return undefined

  const isFree = price?.input === 0 && price.output === 0
  if (!isFree && today.knownCost >= dailyCost && (price !== null || today.knownCost > 0))
    return reached(`$${dailyCost}`)
  if (price === null) {
    const message = `The price of "${name}" is unknown, so the daily cost cap ${whose} could not be kept.`
    return new CroftError('budget_exceeded', message, { remedy: whenUnpriced })
  }
  return undefined
}
