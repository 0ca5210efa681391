import { sum } from '../../base/sums.ts'
import type { Block } from '../../contract/index.ts'
import type { ModelMessage, ModelRequest, ToolOffer } from '../../models/index.ts'

// Each model counts in its own way, and most keep their tokenizer to themselves, so these are
// estimates. A server's refusal, or what it reports having read, corrects them.

/** Errs towards too many tokens in English prose, and is about right for code and for Chinese. */
const bytesPerToken = 3.5
export const imageTokens = 1200
const messageOverhead = 6

export function tokensInBytes(bytes: number): number {
  return Math.ceil(bytes / bytesPerToken)
}

export function bytesInTokens(tokens: number): number {
  return Math.floor(tokens * bytesPerToken)
}

export function tokensIn(text: string): number {
  // Many tokenizers take digits one at a time.
  const digits = text.length - text.replace(/\d+/g, '').length
  return tokensInBytes(Buffer.byteLength(text)) + Math.ceil(digits / 2)
}

export function tokensInTool(tool: ToolOffer): number {
  return tokensIn(JSON.stringify(tool)) + messageOverhead
}

export function tokensInBlocks(blocks: Block[]): number {
  return sum(
    blocks,
    (block) => tokensIn(textOf(block)) + imagesIn(block) * imageTokens + messageOverhead,
  )
}

export function tokensInMessage({ blocks }: ModelMessage): number {
  // Reasoning goes back only to a provider that asked for it.
  return tokensInBlocks(blocks.filter((block) => block.type !== 'reasoning' || block.echo))
}

export function tokensInMessages(messages: ModelMessage[]): number {
  return sum(messages, tokensInMessage)
}

export function tokensInRequest({ identity, facts, tools, messages }: ModelRequest): number {
  return tokensIn(identity + facts) + sum(tools, tokensInTool) + sum(messages, tokensInMessage)
}

export function textOf(block: Block): string {
  if (block.type === 'tool_call') return block.id + block.name + JSON.stringify(block.input)
  return 'text' in block ? block.text : ''
}

function imagesIn(block: Block): number {
  if (block.type === 'tool_result') return block.images?.length ?? 0
  return block.type === 'image' ? 1 : 0
}
