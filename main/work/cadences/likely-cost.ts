import type { AgentCaller } from '../../base/caller.ts'
import type { Output, Provider } from '../../contract/index.ts'
import { costOf } from '../../models/index.ts'
import { periods } from './agenda.ts'
import type { CadenceNeeds } from './needs.ts'

/** Guesses at an ordinary pass: its requests, and the tokens of its material and of each answer. */
const usual = [
  { everyTurns: 1, requests: 2, material: 700, answer: 120 },
  { everyTurns: periods.reflection, requests: 4, material: 6000, answer: 250 },
  { everyTurns: periods.archivist, requests: 2, material: 4000, answer: 500 },
]
const replies = 100

export async function likelyCost(
  needs: CadenceNeeds,
  caller: AgentCaller,
  provider: Provider,
): Promise<Output<'cadences.status'>['likely']> {
  const actor = needs.actorOf(caller)
  const window = needs.models.windows.known(provider)
  // The smallest builder's tools come nearest to a pass's.
  const lean = { ...actor, agent: { ...actor.agent, promptBuilder: 'mini' as const } }
  const prompt = await needs.compose({
    actor: lean,
    provider,
    window,
    stored: [],
    now: needs.clock.now(),
  })

  let [requests, input, output] = [0, 0, 0]
  for (const pass of usual) {
    const count = (replies / pass.everyTurns) * pass.requests
    requests += count
    input += count * Math.min(prompt.tokens + pass.material, window ?? Infinity)
    output += count * pass.answer
  }
  return { requests, tokens: input + output, cost: costOf(provider.price, { input, output }) }
}
