import type { AgentCaller } from '../../base/caller.ts'
import type { Provider } from '../../contract/index.ts'
import type { Completion, ModelRequest, Progress } from '../../models/index.ts'
import { tokensIn, tokensInBlocks, tokensInRequest } from '../context/index.ts'
import type { TurnNeeds } from './needs.ts'

export interface Errand {
  caller: AgentCaller
  turnId: number
  purpose: 'reply' | 'background'
  provider: Provider
}

/** The only way that an agent's work reaches a model, so none of it goes unchecked or uncounted. */
export async function meteredRequest(
  { models, meter, router, actorOf }: TurnNeeds,
  errand: Errand,
  request: ModelRequest,
  progress: Progress,
): Promise<Completion> {
  let streamed = ''

  /** Hours may have ended, or a rule changed, since the route was chosen. */
  function refuseIfBarred(): void {
    const barred = router.bar(actorOf(errand.caller), errand.provider)
    if (barred) throw barred
  }

  /** An attempt that broke off or was stopped reports nothing, and is billed all the same. */
  function countUnfinished(): void {
    if (streamed === '') return
    const estimate = { inputTokens: tokensInRequest(request), outputTokens: tokensIn(streamed) }
    streamed = ''
    meter.record({ ...errand, reported: undefined, estimate })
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
  meter.record({ ...errand, reported: completion.usage, estimate })
  return completion
}
