import { CroftError, describeDollars, type Provider } from '../../contract/index.ts'
import { costOf, type ModelRequest } from '../../models/index.ts'
import type { CostCap } from '../../records/conversations/index.ts'
import { tokensInRequest } from '../context/index.ts'

/** What a reply is taken to need. A longer one is paid for, and counts against the next request. */
const replyTokens = 1000

/** Why a request does not fit in what is left of a cap. */
export function capBar(
  { dollars, spent, allowUnpriced }: CostCap,
  { name, price }: Provider,
  request: ModelRequest,
): CroftError | undefined {
  const likely = costOf(price, { input: tokensInRequest(request), output: replyTokens })
  const cap = `the cap of ${describeDollars(dollars)}`

  if (likely === null) {
    if (allowUnpriced) return undefined
    const message = `The price of "${name}" is unknown, so ${cap} could not be kept.`
    return new CroftError('budget_exceeded', message, {
      remedy: 'Give that model a price, or 0 if it is free.',
    })
  }
  if (likely === 0 || spent + likely <= dollars) return undefined

  const left = describeDollars(Math.max(0, dollars - spent))
  const message = `Asking "${name}" would cost about ${describeDollars(likely)}, and ${left} is left of ${cap}.`
  return new CroftError('budget_exceeded', message, { remedy: 'Raise the cap to go on.' })
}
