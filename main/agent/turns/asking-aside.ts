import { CroftError, spokenText } from '../../contract/index.ts'
import type { AskModel } from '../../guards/integrity/index.ts'
import type { ModelRequest } from '../../models/index.ts'
import { type MeteringNeeds, travellerOf } from './metered-request.ts'
import { askOutsideTurns } from './outside-turns.ts'

const patienceMs = 2 * 60_000

/** Asks an agent's background model, or else its own, with none of its identity, memory or tools. */
export function askingAside(needs: MeteringNeeds): AskModel {
  return async (caller, { instructions, material }, stop) => {
    const request: ModelRequest = {
      identity: instructions,
      facts: '',
      messages: [{ role: 'user', blocks: [{ type: 'text', text: material }] }],
      tools: [],
    }
    const model = needs.router.background(travellerOf(needs, caller))?.provider.id
    const question = { caller, model, request, purpose: 'background' as const }
    const patience = AbortSignal.timeout(patienceMs)
    try {
      const signal = AbortSignal.any([stop, patience])
      return spokenText((await askOutsideTurns(needs, question, signal)).completion.blocks)
    } catch (cause) {
      if (!patience.aborted) throw cause
      const message = 'The model gave no judgement within two minutes.'
      throw new CroftError('provider_unavailable', message, { cause })
    }
  }
}
