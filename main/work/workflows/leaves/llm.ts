import { askOutsideTurns } from '../../../agent/turns/index.ts'
import { CroftError, spokenText } from '../../../contract/index.ts'
import type { Vet } from '../../../guards/pipeline/index.ts'
import type { ModelRequest } from '../../../models/index.ts'
import { fill } from '../templates.ts'
import { type LeafConfig, parseLeafConfig } from './configs.ts'
import { jsonInReply } from './json-in-text.ts'
import type { LeafResult } from './leaves.ts'
import type { Preparer } from './needs.ts'

export const prepareLlm: Preparer = (needs, { step, scope, rights }) => {
  const config = parseLeafConfig('llm', fill(step.config, scope))
  if (config.prompt.trim() === '') throw new CroftError('invalid_input', 'The prompt is empty.')

  async function run(signal: AbortSignal, vet: Vet): Promise<LeafResult> {
    const question = { caller: rights.caller, model: config.model, request: requestFor(config) }
    const { completion, cost } = await askOutsideTurns(needs, question, signal)
    const text = await vet(spokenText(completion.blocks))
    const failed = (message: string) => ({
      output: { text },
      cost,
      failure: new CroftError('provider_bad_reply', message),
    })

    if (completion.truncated)
      return failed('The reply was cut off at the output limit of the model.')
    if (!config.json) return { output: { text }, cost }

    const object = jsonInReply(text)
    if (object === undefined)
      return failed('The model was asked for JSON, and its reply holds none.')
    return { output: { text, object }, cost }
  }

  return { input: config, effect: 'outside', summary: 'Ask a model', work: () => ({ run }) }
}

/** It speaks for no agent, so it carries no identity, no memory and no tools. */
function requestFor({ prompt, system, json }: LeafConfig<'llm'>): ModelRequest {
  const instructions = [system ?? 'Do as the message asks.', json && 'Reply with JSON alone.']
  return {
    identity: instructions.filter(Boolean).join('\n\n'),
    facts: '',
    messages: [{ role: 'user', blocks: [{ type: 'text', text: prompt }] }],
    tools: [],
  }
}
