import type { Caller } from '../../base/caller.ts'
import type { Completion, ModelRequest, Progress, Spending, Traveller } from '../../models/index.ts'
import type { CostCap } from '../../records/conversations/index.ts'
import { tokensIn, tokensInBlocks, tokensInRequest } from '../context/index.ts'
import { capBar } from './cost-caps.ts'
import type { TurnNeeds } from './needs.ts'

export type MeteringNeeds = Pick<TurnNeeds, 'models' | 'meter' | 'router' | 'actorOf'>

export interface Errand extends Omit<Spending, 'reported' | 'estimate'> {
  /** Told what each attempt cost, in dollars. Null where the price is unknown. */
  onCost?: (cost: number | null) => void
  /** Asked before each attempt, for the cap as it stands then. */
  costCap?: () => CostCap | undefined
}

export function travellerOf({ actorOf }: MeteringNeeds, { person, agent }: Caller): Traveller {
  return agent ? actorOf({ person, agent }) : { caller: { person } }
}

/** The only way that work reaches a model, so none of it goes unchecked or uncounted. */
export async function meteredRequest(
  needs: MeteringNeeds,
  errand: Errand,
  request: ModelRequest,
  progress: Progress,
): Promise<Completion> {
  const { models, meter, router } = needs
  let streamed = ''

  function count(reported: Spending['reported'], estimate: Spending['estimate']): void {
    const cost = meter.record({ ...errand, reported, estimate })
    errand.onCost?.(cost)
  }

  /** Hours may have ended, or a rule changed, since the route was chosen. */
  function refuseIfBarred(): void {
    const cap = errand.costCap?.()
    const barred =
      router.bar(travellerOf(needs, errand.caller), errand.provider) ??
      (cap && capBar(cap, errand.provider, request))
    if (barred) throw barred
  }

  /** An attempt that broke off or was stopped reports nothing, and is billed all the same. */
  function countUnfinished(): void {
    if (streamed === '') return
    const estimate = { inputTokens: tokensInRequest(request), outputTokens: tokensIn(streamed) }
    streamed = ''
    count(undefined, estimate)
  }

  refuseIfBarred()
  let completion: Completion
  try {
    completion = await models.complete(errand.provider, request, {
      ...progress,
      beforeRetry: refuseIfBarred,
      onDelta(channel, text) {
        streamed += text
        progress.onDelta(channel, text)
      },
      onStrain(strain) {
        countUnfinished()
        progress.onStrain(strain)
      },
    })
  } catch (error) {
    countUnfinished()
    throw error
  }

  const estimate = {
    inputTokens: tokensInRequest(request),
    outputTokens: tokensInBlocks(completion.blocks),
  }
  count(completion.usage, estimate)
  return completion
}
