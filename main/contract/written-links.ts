// The links in a note's text. The index and the window both read them here, so they agree.

export interface WrittenLink {
  /** Where it stands in the text. */
  start: number
  end: number
  /** A `soul://` id, or a name or path. Empty for a heading of the same note. */
  target: string
  heading: string | undefined
  /** Set for a wiki link: the words to show. */
  label?: string
}

export type LinkAddress = Pick<WrittenLink, 'target' | 'heading'>

// Every repeat is bounded, so the time is linear whatever a note holds.
const forms = new RegExp(
  [
    /\\[[\]]/,
    /!?\[\[(?<wiki>[^[\]\n]{1,1100})\]\]/,
    /\]\( ?(?:<(?<angled>[^<>\n]{1,1100})>|(?<plain>(?:[^\s()]|\([^\s()]{0,80}\)){1,1100}))/,
    /^ {0,3}\[(?!\^)[^[\]]{1,200}\]: *(?<defined>[^\s<>]{1,1100}\.md(?:#\S{0,200})?)/,
    /(?<id>soul:\/\/[^\s/]{1,255}\/(?:(?!soul:)\S){1,1024}?\.md)(?!\w)/,
  ]
    .map(({ source }) => source)
    .join('|'),
  'g',
)
const mayLink = /\[\[|\][(:]|soul:\/\//
const fence = /^[ \t>]*(?:[-*+] +|\d{1,9}[.)] +)?(`{3,}|~{3,})(.*)$/
const listItem = /^\s*(?:[-*+]|\d{1,9}[.)])\s/
const wholeId = /^soul:\/\/[^/]+\/.+\.md$/
const attachment =
  /\.(png|jpe?g|gif|webp|avif|bmp|svg|heic|pdf|mp[34]|m4a|wav|ogg|flac|webm|mov|mkv|canvas|base|zip|csv|txt|json|html?|docx?|xlsx?)$/i

/** In order, leaving out code, web addresses and attachments. */
export function* linksIn(text: string): Generator<WrittenLink> {
  if (!mayLink.test(text)) return

  for (const { line, offset } of proseLines(text)) {
    if (!mayLink.test(line)) continue
    for (const match of withoutCode(line).matchAll(forms)) {
      const link = linkOf(match.groups ?? {})
      const start = offset + match.index
      if (link) yield { ...link, start, end: start + match[0].length }
    }
  }
}

function linkOf(found: Partial<Record<string, string>>) {
  if (found.wiki !== undefined) return wikiLinkOf(found.wiki)
  if (found.id !== undefined) return { target: found.id.replaceAll('\0', ' '), heading: undefined }

  const address = found.angled ?? found.plain ?? found.defined
  return address === undefined ? undefined : readAddress(address)
}

function wikiLinkOf(inside: string) {
  // In a table the bar is escaped.
  const [place = '', ...label] = inside.split(/\\?\|/).map((part) => part.trim())
  const [target = '', ...headings] = place.split('#').map((part) => part.trim())
  if (attachment.test(target) || (target === '' && !headings[0])) return undefined

  const shown = label.join('|') || [target, ...headings].filter(Boolean).join(' › ')
  return { target, heading: headings.at(-1), label: shown }
}

/** What the address of a Markdown link names, if that is a note. It looks beside its own first. */
export function readAddress(address: string): LinkAddress | undefined {
  const [place = '', heading] = address.split(/(?<=^|\.md)#/i).map(decoded)
  if (place.startsWith('soul://')) return { target: place, heading }
  if (place === '') return heading ? { target: '', heading } : undefined

  const isNote = /\.md$/i.test(place) || !/[.?#]/.test(place.slice(place.lastIndexOf('/') + 1))
  if (!isNote || /^\/\/|:|\/$/.test(place)) return undefined
  return { target: /^\.{0,2}\//.test(place) ? place : `./${place}`, heading }
}

function decoded(text: string): string {
  try {
    return decodeURIComponent(text)
  } catch {
    // A percent sign that encodes nothing is part of the name.
    return text
  }
}

/** The lines that are in no fenced or indented block of code. */
function* proseLines(text: string): Generator<{ line: string; offset: number }> {
  let opened: string | undefined
  let isInList = false
  let mayBeIndentedCode = true

  for (const { 1: line = '', index: offset } of text.matchAll(/([^\r\n]*)(?:\r\n?|\n|$)/g)) {
    const [, mark, rest = ''] = fence.exec(line) ?? []
    if (opened !== undefined) {
      if (mark?.startsWith(opened) && rest.trim() === '') opened = undefined
    } else if (mark && !(mark.startsWith('`') && rest.includes('`'))) {
      opened = mark
    } else if (line.trim() === '') {
      mayBeIndentedCode = true
    } else if (isInList || !mayBeIndentedCode || !/^( {4}|\t)/.test(line) || listItem.test(line)) {
      isInList = listItem.test(line) || (isInList && /^\s/.test(line))
      mayBeIndentedCode = false
      yield { line, offset }
    }
  }
}

/** Blanks each code span, but for one that is a whole id: that is how an id keeps its spaces. */
function withoutCode(line: string): string {
  return line.replace(/(?<!`)(`{1,8})(?!`)(.{1,2000}?)(?<!`)\1(?!`)/g, (span, _, code: string) =>
    wholeId.test(code) ? span.replaceAll(' ', '\0') : ' '.repeat(span.length),
  )
}
