import { inert } from '../../agent/context/index.ts'
import type { Pack } from '../../contract/index.ts'
import type { NewMessage } from '../../records/conversations/index.ts'
import { passagesOf } from './rendering.ts'

const preface = '[From Croft, not the person. They began this conversation from this pack.]'

/**
 * The first message of a conversation that begins from a pack. Each stretch that quotes one note
 * or conversation is a block of its own, so that it can be erased by itself.
 */
export function openingOf(pack: Pack): NewMessage {
  const texts = [`${preface}\n<pack>`]
  const origins = []
  let isOpen = true

  for (const { text, part } of passagesOf(pack)) {
    const origin = part?.origin
    const joined = origin === undefined && isOpen ? `${texts.pop()}\n\n` : ''
    if (origin !== undefined)
      origins.push({ id: origin, revision: part?.revision, block: texts.length })
    texts.push(joined + inert(text))
    isOpen = origin === undefined
  }

  const { id, kind, title, tokens, foreign, changes } = pack
  return {
    role: 'user',
    blocks: [...texts, '</pack>'].map((text) => ({ type: 'text', text })),
    wake: { title, pack: { id, kind, tokens, foreign, changes: changes.length, origins } },
  }
}
