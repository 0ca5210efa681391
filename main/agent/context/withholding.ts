import type { Block, Message } from '../../contract/index.ts'
import type { Screen } from '../../records/vault/index.ts'

const gap = '[Croft left out something here that a person has since deleted.]'

/** The conversation without what `soul_vault`, a skill or a pack once held of notes now forgotten. */
export function withoutForgotten(stored: Message[], screen: Screen | undefined): Message[] {
  if (!screen) return stored
  return stored.map((message) => ({
    ...message,
    blocks: withoutPacked(message, screen).map((block) => screenedBlock(block, screen)),
  }))
}

function withoutPacked({ blocks, wake }: Message, screen: Screen): Block[] {
  if (!wake?.pack) return blocks
  const hidden = wake.pack.origins.filter(({ id, revision }) => screen.hides(id, revision))
  return blocks.map((block, at) =>
    hidden.some((origin) => origin.block === at) ? { type: 'text', text: gap } : block,
  )
}

function screenedBlock(block: Block, screen: Screen): Block {
  if (block.type === 'tool_result' && ['soul_vault', 'Skill'].includes(block.name)) {
    const [, id, revision] = /^(soul:\/\/.+) at revision (\w+)$/m.exec(block.text) ?? []
    const isHidden = id !== undefined && screen.hides(id, revision)
    return { ...block, text: isHidden ? gap : screenedText(block.text, screen) }
  }

  if (block.type === 'tool_call' && block.name === 'soul_vault' && block.input !== undefined) {
    const screened = (_key: string, value: unknown) =>
      typeof value === 'string' ? screenedLines(value, screen) : value
    return { ...block, input: JSON.parse(JSON.stringify(block.input, screened)) as unknown }
  }
  return block
}

/** In a list or among hits, a note is its id at the start of a line, and what is indented below. */
function screenedText(text: string, screen: Screen): string {
  const entry = /^(soul:\/\/.+?\.md)(?!\/).*(?:\n {2}.*)*/gim
  const listed = text.replace(entry, (whole, id: string) => (screen.hides(id) ? gap : whole))
  return screenedLines(listed, screen)
}

export function screenedLines(text: string, screen: Screen): string {
  const isShown = (line: string) => /^soul:\/\/\S+$/.test(line) || !screen.firstIn(line)
  return text.replace(/.+/g, (line) => (isShown(line) ? line : gap))
}
