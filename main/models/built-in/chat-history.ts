import type { ChatHistoryItem, ChatModelResponse } from 'node-llama-cpp'
import { isObject } from '../../base/json.ts'
import type { ImageBlock, TextBlock, ToolResultBlock } from '../../contract/index.ts'
import { type ModelRequest, type ReplyBlock, unseenImage } from '../requests.ts'

/** To the engine, all the rounds of one turn are one response, and a call carries its result. */
export function toChatHistory(request: ModelRequest, providerId: string): ChatHistoryItem[] {
  const { identity, facts, messages } = request
  const system = [identity, facts].filter(Boolean).join('\n\n')
  const history: ChatHistoryItem[] = system ? [{ type: 'system', text: system }] : []

  for (const [index, message] of messages.entries()) {
    const last = history.at(-1)
    if (message.role === 'user') {
      const text = message.blocks.map(asText).join('\n\n')
      if (last?.type === 'user') last.text += `\n\n${text}`
      else history.push({ type: 'user', text })
    } else if (message.role === 'assistant') {
      const next = messages[index + 1]
      const round = toRound(message.blocks, next?.role === 'tool' ? next.blocks : [], providerId)
      if (last?.type === 'model') last.response.push(...round)
      else history.push({ type: 'model', response: round })
    }
  }
  return history.at(-1)?.type === 'model' ? history : [...history, { type: 'model', response: [] }]
}

function toRound(
  blocks: ReplyBlock[],
  results: ToolResultBlock[],
  providerId: string,
): ChatModelResponse['response'] {
  const thoughts = blocks
    .filter((block) => block.type === 'reasoning')
    .filter(({ echo }) => echo?.providerId === providerId)
    .map(({ text }) => ({ type: 'segment', segmentType: 'thought', text, ended: true }) as const)
  const words = blocks.filter((block) => block.type === 'text').map(asText)
  const calls = blocks
    .filter((block) => block.type === 'tool_call')
    .map(({ id, name, input }, index) => ({
      type: 'functionCall' as const,
      name,
      params: isObject(input) ? input : { unreadable_arguments: input },
      result: results
        .filter(({ callId }) => callId === id)
        .map(resultText)
        .join('\n'),
      startsNewChunk: index === 0,
    }))
  return [...thoughts, ...words, ...calls]
}

function asText(block: TextBlock | ImageBlock): string {
  return block.type === 'text' ? block.text : unseenImage
}

function resultText({ status, text, images = [] }: ToolResultBlock): string {
  const marked = status === 'ok' || /^error\b/i.test(text) ? text : `Error: ${text}`
  return [marked, ...images.map(asText)].join('\n')
}
