import { localDay } from '../../../base/clock.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { CroftError } from '../../../contract/index.ts'
import type { Observation } from '../book/book.ts'
import type { Verifier } from './verifier.ts'

const defaultDollars = { CROFT_VERIFY_BUDGET_USD: 10, CROFT_VERIFY_BUDGET_USD_PER_DAY: 100 }

/** What checks have cost, and whether another paid one may start. */
export interface Budgets extends Pick<Verifier, 'costOf'> {
  /** This is how a check that looks free, and is not, comes under the budgets. */
  hasCostMoney(checkId: string): boolean
  /** The budget that is spent, as a sentence. Undefined while both have room. */
  exhausted(observation: Observation): string | undefined
  /** `dollars` is null where the price is unknown. */
  charge(checkId: string, observation: Observation, dollars: number | null): void
}

const ofSubject = 'person_id = :personId AND subject_kind = :kind AND subject_name = :name'

export function createBudgets({ store, clock }: Foundation): Budgets {
  const perRun = budgetFrom('CROFT_VERIFY_BUDGET_USD')
  const perDay = budgetFrom('CROFT_VERIFY_BUDGET_USD_PER_DAY')

  const accountOf = ({ personId, subject, occasion }: Observation) => ({
    personId,
    kind: subject.kind,
    name: subject.name,
    occasion,
    day: localDay(clock.now()),
  })

  const spent = (where: string, account: Record<string, string>) =>
    store.one<{ dollars: number; unpriced: number }>(
      `SELECT total(dollars) AS dollars, coalesce(sum(unpriced), 0) AS unpriced
       FROM check_costs WHERE ${where}`,
      account,
    )

  return {
    costOf: (personId, { kind, name }) => spent(ofSubject, { personId, kind, name }),

    hasCostMoney: (checkId) =>
      store.get('SELECT 1 FROM check_costs WHERE check_id = ? AND dollars > 0', checkId) !==
      undefined,

    exhausted(observation) {
      const account = accountOf(observation)
      if (spent('occasion = :occasion AND person_id = :personId', account).dollars >= perRun) {
        return `The $${perRun} for checking one run is spent. CROFT_VERIFY_BUDGET_USD sets it.`
      }
      if (spent(`${ofSubject} AND day = :day`, account).dollars >= perDay) {
        return `Today's $${perDay} for checking "${account.name}" is spent. CROFT_VERIFY_BUDGET_USD_PER_DAY sets it.`
      }
      return undefined
    },

    charge(checkId, observation, dollars) {
      store.run(
        `INSERT INTO check_costs
           (person_id, subject_kind, subject_name, day, occasion, check_id, dollars, unpriced)
         VALUES (:personId, :kind, :name, :day, :occasion, :checkId, :dollars, :unpriced)
         ON CONFLICT DO UPDATE
         SET dollars = dollars + excluded.dollars, unpriced = unpriced + excluded.unpriced`,
        {
          ...accountOf(observation),
          checkId,
          dollars: dollars ?? 0,
          unpriced: Number(dollars === null),
        },
      )
    },
  }
}

function budgetFrom(variable: keyof typeof defaultDollars): number {
  const written = process.env[variable]?.trim()
  if (!written) return defaultDollars[variable]
  if (/^\d*\.?\d+$/.test(written)) return Number(written)
  throw new CroftError('invalid_input', `${variable} must be a number of dollars, such as 2.50.`)
}
