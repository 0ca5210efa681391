// Some servers ignore `stream` and send one JSON reply. These give the chunks that it would have
// been, so that there is one way to read a reply. What is no reply gives none.
import { isObject } from '../../../base/json.ts'
import { closingLine } from './events.ts'

export function openAiStreamOf(reply: unknown): unknown[] {
  if (!isObject(reply) || !Array.isArray(reply.choices)) return []

  const choices = reply.choices.filter(isObject).map(({ message, ...choice }) => {
    if (!isObject(message)) return choice

    const calls = Array.isArray(message.tool_calls) ? message.tool_calls.filter(isObject) : []
    const numbered = calls.map((call, index) => ({ ...call, index }))
    return { ...choice, delta: { ...message, tool_calls: numbered } }
  })
  return [{ ...reply, choices }, closingLine]
}

export function anthropicStreamOf(reply: unknown): unknown[] {
  if (!isObject(reply) || !Array.isArray(reply.content)) return []

  const usage = { input_tokens: 0, output_tokens: 0, ...(isObject(reply.usage) && reply.usage) }
  return [
    { type: 'message_start', message: { usage } },
    ...reply.content
      .filter(isObject)
      .flatMap((block, index) => [
        { type: 'content_block_start', index, content_block: { ...block, ...emptied(block) } },
        ...deltasOf(block).map((delta) => ({ type: 'content_block_delta', index, delta })),
        { type: 'content_block_stop', index },
      ]),
    { type: 'message_delta', delta: { stop_reason: reply.stop_reason ?? 'end_turn' }, usage },
    { type: 'message_stop' },
  ]
}

function emptied({ type }: Record<string, unknown>): object {
  if (type === 'tool_use') return { input: {} }
  return type === 'text' || type === 'thinking' ? { [type]: '' } : {}
}

function deltasOf({ type, text, thinking, signature, input }: Record<string, unknown>): object[] {
  switch (type) {
    case 'text':
      return [{ type: 'text_delta', text }]
    case 'thinking':
      return [
        { type: 'thinking_delta', thinking },
        ...(signature ? [{ type: 'signature_delta', signature }] : []),
      ]
    case 'tool_use':
      return [{ type: 'input_json_delta', partial_json: JSON.stringify(input ?? {}) }]
    default:
      return []
  }
}
