import { type Block, describeFailure, type ImageBlock, type Message } from '../../contract/index.ts'

interface Heading {
  title: string
  person: string
  agent: string
}

type AddressOf = (image: ImageBlock) => string

const inline: AddressOf = ({ mediaType, data }) => `data:${mediaType};base64,${data}`

export function toMarkdown(
  { title, person, agent }: Heading,
  messages: Message[],
  addressOf = inline,
): string {
  const sections = [`# ${title}`]
  let speaker: string | undefined

  for (const { role, blocks, at, cutShort } of messages) {
    const name = role === 'user' ? person : agent
    if (name !== speaker) sections.push(`## ${name} (${at})`)
    speaker = name

    sections.push(...blocks.flatMap((block) => render(block, addressOf)))
    if (cutShort) sections.push('> This reply was cut short.')
  }
  return `${sections.join('\n\n')}\n`
}

function render(block: Block, addressOf: AddressOf): string[] {
  switch (block.type) {
    case 'text':
      return [block.text]
    case 'image':
      return [`![An attached image](${addressOf(block)})`]
    case 'tool_result':
      return block.error
        ? [`> ${block.summary}: ${block.status}. ${describeFailure(block.error)}`]
        : [`> ${block.summary}`]
    case 'notice':
      return [`> ${describeFailure(block.error)}`]
    case 'remark':
      return [`> ${block.text}`]
    case 'claims':
      return block.ledger.subjects.flatMap(({ name, claims }) =>
        claims.map(({ text, status }) => `> Claim about ${name}, ${status}: ${text}`),
      )
    case 'reasoning':
    case 'tool_call':
      return []
  }
}
