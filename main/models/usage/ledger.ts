import type { Caller } from '../../base/caller.ts'
import { localDay } from '../../base/clock.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Price, Provider, Usage } from '../../contract/index.ts'
import type { ReportedUsage } from '../requests.ts'

/** One request to a model. */
export interface Spending {
  caller: Caller
  /** Null for a step of a workflow. */
  turnId: number | null
  purpose: 'reply' | 'background' | 'step' | 'council'
  provider: Provider
  reported: ReportedUsage | undefined
  /** Stands in for whatever the server did not report. */
  estimate: { inputTokens: number; outputTokens: number }
}

export interface Span {
  personId: string
  /** Null for all of the person's agents. */
  agentId: string | null
  firstDay: string
}

export interface Ledger {
  /** Returns its cost in dollars, or null where the price is unknown. */
  record(spending: Spending): number | null
  total(span: Span): Usage
  byDay(span: Span): Map<string, Usage>
  /** By the agent's id. */
  byAgent(span: Span): Map<string, Usage>
  ofTurn(turnId: number): Usage
}

export const nothingUsed: Usage = {
  requests: 0,
  inputTokens: 0,
  outputTokens: 0,
  estimated: false,
  cost: 0,
  knownCost: 0,
}

interface SumRow extends Omit<Usage, 'estimated' | 'cost'> {
  key: string
  estimated: number
  unpriced: number
}

const sums = `
  count(*) AS requests, total(input_tokens) AS inputTokens, total(output_tokens) AS outputTokens,
  total(estimated) AS estimated, total(cost IS NULL) AS unpriced, total(cost) AS knownCost`
const withinSpan =
  'WHERE person_id = :personId AND day >= :firstDay AND (:agentId IS NULL OR agent_id = :agentId)'

/** In US dollars. Null where the price is unknown. */
export function costOf(
  price: Price | null,
  { input, output = 0, cached = 0 }: { input: number; output?: number; cached?: number },
): number | null {
  if (price === null) return null
  const prompt = (input - cached) * price.input + cached * (price.cachedInput ?? price.input)
  return (prompt + output * price.output) / 1_000_000
}

export function createLedger({ store, events, clock }: Foundation): Ledger {
  function groupedBy(column: string, span: Span): Map<string, Usage> {
    const sql = `SELECT ${column} AS key, ${sums} FROM usage ${withinSpan} GROUP BY key`
    return new Map(store.all<SumRow>(sql, { ...span }).map((row) => [row.key, toUsage(row)]))
  }

  return {
    record({ caller, turnId, purpose, provider, reported, estimate }) {
      const input = reported?.inputTokens ?? estimate.inputTokens
      const output = reported?.outputTokens ?? estimate.outputTokens
      const cached = Math.min(input, reported?.cachedTokens ?? 0)
      const isEstimated =
        !reported || reported.inputTokens === null || reported.outputTokens === null
      const cost = reported?.cost ?? costOf(provider.price, { input, output, cached })

      store.transaction(() => {
        store.run(
          `INSERT INTO usage
           VALUES (:person, :agent, :turnId, :purpose, :model, :day, :input, :output, :estimated, :cost)`,
          {
            person: caller.person.id,
            agent: caller.agent?.id ?? null,
            turnId,
            purpose,
            model: provider.model,
            day: localDay(clock.now()),
            input,
            output,
            estimated: Number(isEstimated),
            cost,
          },
        )
        events.record(caller.person.id, { type: 'usage.changed' })
      })
      return cost
    },

    total: (span) => toUsage(store.one(`SELECT ${sums} FROM usage ${withinSpan}`, { ...span })),
    byDay: (span) => groupedBy('day', span),
    byAgent: (span) => groupedBy('agent_id', span),
    ofTurn: (id) => toUsage(store.one(`SELECT ${sums} FROM usage WHERE turn_id = ?`, id)),
  }
}

function toUsage({ key: _key, unpriced, estimated, ...sum }: SumRow): Usage {
  return { ...sum, estimated: estimated > 0, cost: unpriced > 0 ? null : sum.knownCost }
}
