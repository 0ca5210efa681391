import { z } from 'zod'
import { CroftError, type Saving, strategies, type Strategy } from '../../contract/index.ts'
import { type Tool, wordless } from '../../guards/pipeline/index.ts'
import { roomTool } from '../context/index.ts'
import { toolArguments } from '../tools/index.ts'

export interface Compacting {
  preview(conversationId: string): {
    tokens: number
    strategies: { strategy: Strategy; tokensAfter: number }[]
  }
  compact(conversationId: string, strategy: Strategy, signal: AbortSignal): Promise<Saving>
}

const input = toolArguments({ strategy: z.enum(strategies).optional() })

export function createRoomTool(compacting: Compacting): Tool<z.infer<typeof input>> {
  function preview(conversationId: string): string {
    const { tokens, strategies: choices } = compacting.preview(conversationId)
    const lines = choices.map(
      ({ strategy, tokensAfter }) => `${strategy} leaves about ${tokensAfter}`,
    )
    return [`The conversation takes about ${tokens} tokens.`, ...lines].join('\n')
  }

  function report({ tokensBefore, tokensAfter }: Saving): string {
    return tokensAfter === tokensBefore
      ? 'That would save nothing, so nothing changed. The last 20 messages always stay.'
      : `The conversation went from about ${tokensBefore} tokens to ${tokensAfter}.`
  }

  return {
    name: roomTool,
    description:
      'I make room in this conversation. summary and sliding_reflect keep the gist of what goes. ' +
      'Without a strategy I see what each would save.',
    offeredWith: ['Read', 'Write', 'Edit'],
    input,
    plan({ strategy }, _actor, conversationId) {
      if (conversationId === undefined)
        throw new CroftError('invalid_input', 'There is no conversation here.')
      return {
        summary: strategy ? `Make room by ${strategy}` : 'See how room could be made',
        effects: [],
        governed: wordless,
        run: async (signal) => ({
          text: strategy
            ? report(await compacting.compact(conversationId, strategy, signal))
            : preview(conversationId),
        }),
      }
    },
  }
}
