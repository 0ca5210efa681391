import { type LinkAddress, linksIn } from '../../../main/contract/index.ts'

interface LinkedText {
  /** With each wiki link written as a Markdown link. */
  markdown: string
  /** By the address that each was given. */
  wikiLinks: Map<string, LinkAddress>
  /** Of the links of every form, each once. */
  targets: string[]
}

/** Done before parsing, which would take the marks in `[[__init__]]` for emphasis. */
export function withWikiLinks(text: string): LinkedText {
  const wikiLinks = new Map<string, LinkAddress>()
  const targets = new Set<string>()
  let markdown = ''
  let copied = 0

  for (const { start, end, label, target, heading } of linksIn(text)) {
    targets.add(target)
    if (label === undefined) continue

    const address = `wiki:${start}`
    wikiLinks.set(address, { target, heading })
    markdown += `${text.slice(copied, start)}[${label.replace(/[!-/:-@[-`{-~]/g, '\\$&')}](${address})`
    copied = end
  }
  return { markdown: markdown + text.slice(copied), wikiLinks, targets: [...targets] }
}
