import {
  type Block,
  describeFailure,
  describeResponse,
  type ImageBlock,
  type Ledger,
  type Message,
} from '../../contract/index.ts'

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

  for (const { role, blocks, at, cutShort, wake, ruling, allowedBy } of messages) {
    const name = role !== 'user' ? agent : wake ? 'Croft' : person
    if (name !== speaker) sections.push(`## ${name} (${at})`)
    speaker = name

    if (wake) sections.push(`> ${wake.title}`, ...claimsIn(wake.ledger))
    else sections.push(...blocks.flatMap((block) => render(block, addressOf)))
    if (allowedBy) sections.push(`> ${allowedBy} let this reply through.`)
    for (const { reason } of ruling?.findings ?? []) sections.push(`> Warning: ${reason}`)
    if (cutShort) sections.push('> This reply was cut short.')
  }
  return `${sections.join('\n\n')}\n`
}

function claimsIn(ledger: Ledger | undefined): string[] {
  return (ledger?.subjects ?? []).flatMap(({ name, claims }) =>
    claims.map(({ text, status }) => `> Claim about ${name}, ${status}: ${text}`),
  )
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
    case 'compaction':
      return [`> ${block.text}`]
    case 'gate':
      return [`> ${describeResponse(block)}`]
    case 'claims':
      return claimsIn(block.ledger)
    case 'reasoning':
    case 'tool_call':
      return []
  }
}
