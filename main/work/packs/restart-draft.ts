import { excerpt } from '../../base/text.ts'
import { type Message, type PackSource, spokenText } from '../../contract/index.ts'
import type { Order } from './assembly.ts'
import { isSpeech } from './sources.ts'

const requestCharacters = 1200
const mostSources = 12

/**
 * The agent's own words are what went astray, so a draft takes only the person's, and the notes
 * and files that were really changed, as they are now.
 */
export function draftFrom(
  conversationId: string,
  stored: Message[],
): Pick<Order, 'next' | 'sources' | 'carried'> {
  const requests = stored
    .filter((message) => message.role === 'user' && isSpeech(message))
    .map(({ blocks }) => excerpt(spokenText(blocks), requestCharacters))
  const [first, last] = [requests[0], requests.at(-1)]
  const lines = [
    ...(first !== undefined && first !== last ? [`We began with: “${first}”`] : []),
    ...(last === undefined ? [] : [`Carry on with my last request: “${last}”`]),
  ]

  const latestFirst = stored.flatMap(touchedIn).reverse()
  const distinct = new Map(latestFirst.map((source) => [JSON.stringify(source), source]))
  const sources = [...distinct.values()].slice(0, mostSources)
  return { next: { text: lines.join('\n'), origin: conversationId }, sources, carried: sources }
}

function touchedIn({ blocks }: Message): PackSource[] {
  return blocks.flatMap((block): PackSource | [] => {
    if (block.type !== 'tool_result' || block.status !== 'ok') return []
    const { change, name, text } = block
    if (change?.kind === 'file') return { kind: 'file', path: change.path }
    if (change) return { kind: 'note', id: change.kind === 'move' ? change.to : change.id }

    const id = name === 'soul_vault' ? /^(soul:\/\/.+) at revision /.exec(text)?.[1] : undefined
    return id === undefined ? [] : { kind: 'note', id }
  })
}
