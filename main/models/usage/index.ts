import type { AgentCaller, Caller, Handlers } from '../../base/caller.ts'
import { localDay } from '../../base/clock.ts'
import type { Usage } from '../../contract/index.ts'
import { type BudgetNeeds, type Budgets, createBudgets } from './budgets.ts'
import { createLedger, type Ledger, nothingUsed } from './ledger.ts'

export { costOf, type Spending } from './ledger.ts'

export interface Meter extends Pick<Ledger, 'record' | 'ofTurn'>, Pick<Budgets, 'bar'> {
  handlers: Handlers<`usage.${string}` | `budgets.${string}`>
  /** What all of a person's agents together have used today. */
  today(caller: Caller): Usage
}

export interface MeterNeeds extends BudgetNeeds {
  narrow: (caller: Caller, agentName: string) => AgentCaller
  agentsOf: (caller: Caller) => AgentCaller[]
  turnsOf: (caller: Caller, conversationId: string) => { id: number; at: string }[]
}

/** Counts what each request takes, and holds agents to their daily caps. */
export function createMeter(needs: MeterNeeds): Meter {
  const ledger = createLedger(needs)
  const budgets = createBudgets(needs, ledger)
  const scopeOf = (caller: Caller, agent?: string | null): Caller =>
    typeof agent === 'string' ? needs.narrow(caller, agent) : caller

  /** By the calendar, since a day is not always 24 hours long. */
  function daysAgo(count: number): string {
    const now = needs.clock.now()
    return localDay(new Date(now.getFullYear(), now.getMonth(), now.getDate() - count, 12))
  }

  return {
    record: ledger.record,
    ofTurn: ledger.ofTurn,
    bar: budgets.bar,
    today: ({ person }) => budgets.of({ person }).today,

    handlers: {
      'usage.report'({ agent, days: count }, caller) {
        const scope = scopeOf(caller, agent)
        const agentId = scope.agent?.id ?? null
        const span = { personId: caller.person.id, agentId, firstDay: daysAgo(count - 1) }
        const [byDay, byAgent] = [ledger.byDay(span), ledger.byAgent(span)]

        return {
          total: ledger.total(span),
          days: Array.from({ length: count }, (_, index) => daysAgo(count - 1 - index)).map(
            (day) => ({
              day,
              ...(byDay.get(day) ?? nothingUsed),
            }),
          ),
          agents: needs.agentsOf(scope).map(({ agent: { id, name } }) => ({
            agent: name,
            ...(byAgent.get(id) ?? nothingUsed),
          })),
        }
      },

      'usage.turns': ({ conversationId }, caller) => ({
        turns: needs
          .turnsOf(caller, conversationId)
          .map(({ id, at }) => ({ at, ...ledger.ofTurn(id) })),
      }),

      'budgets.list': (_input, caller) => ({
        budgets: [caller, ...needs.agentsOf(caller)].map(budgets.of),
      }),

      'budgets.set'({ agent, ...caps }, caller) {
        const scope = scopeOf(caller, agent)
        budgets.set(scope, caps)
        return budgets.of(scope)
      },
    },
  }
}
