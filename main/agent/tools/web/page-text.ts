import { convert, type FormatCallback } from 'html-to-text'
import { decodeText } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { webLimits } from './limits.ts'

interface Page {
  address: string
  /** The Content-Type header. */
  type: string | undefined
  bytes: Uint8Array
}

const textual = /^text\/|[/+](json|xml|yaml|javascript|toml)$|^application\/(x-ndjson|x-sh)$/
const unread = 'script style noscript template svg iframe select nav [hidden]'.split(' ')
/** A page names its character set near its start. */
const headBytes = 4096

export function pageText({ address, type = '', bytes }: Page): string {
  const [, named] = /^\s*([\w.+-]{1,30}\/[\w.+-]{1,80})/.exec(type.toLowerCase()) ?? []
  const mediaType = named === 'application/octet-stream' ? undefined : named
  if (mediaType !== undefined && !textual.test(mediaType)) throw notText(mediaType)

  const head = Buffer.from(bytes.subarray(0, headBytes)).toString('latin1')
  const isHtml = mediaType?.includes('html') ?? /<(!doctype html|html|head|body)[\s>]/i.test(head)
  const text = decoded(bytes, [charsetIn(type), declaredIn(head, isHtml)])
  if (mediaType === undefined && (text.includes('\0') || text.startsWith('%PDF')))
    throw notText('a binary file')

  return (isHtml ? readable(text, address) : text.replace(/\r\n?/g, '\n')).trim()
}

function notText(what: string): CroftError {
  return new CroftError('unsupported', `That address gives ${what}, and WebFetch reads only text.`)
}

function charsetIn(text: string): string | undefined {
  return /charset\s*=\s*["']?\s*([\w.:-]+)/i.exec(text)?.[1]
}

function declaredIn(head: string, isHtml: boolean): string | undefined {
  const tags = isHtml ? (head.replace(/<!--.*?-->/gs, '').match(/<meta\s[^>]*/gi) ?? []) : []
  const label =
    tags.map(charsetIn).find(Boolean) ?? /^<\?xml[^>]*encoding=["']([\w.:-]+)/.exec(head)?.[1]
  // What could be read as ASCII is not UTF-16, whatever it says.
  return label?.replace(/^utf-16.*/i, 'utf-8')
}

/** In a browser's order: a byte order mark, the header, the page's own word, and then its bytes. */
function decoded(bytes: Uint8Array, labels: (string | undefined)[]): string {
  const { text } = decodeText(bytes)
  if (text.startsWith('\ufeff')) return text.slice(1)

  for (const label of labels.filter((each) => each !== undefined)) {
    try {
      return new TextDecoder(label).decode(bytes)
    } catch (error) {
      // Browsers pass over a name that they do not know, too.
      if (!(error instanceof RangeError)) throw error
    }
  }
  return text
}

function readable(html: string, address: string): string {
  const link: FormatCallback = (element, walk, builder) => {
    walk(element.children, builder)
    const { href = '#' } = element.attribs as { href?: string }
    const url = href.startsWith('#') ? null : URL.parse(href, address)
    if (url && /^(https?|mailto):$/.test(url.protocol)) builder.addInline(` [${url.href}]`)
  }
  const picture: FormatCallback = (element, _walk, builder) => {
    const { alt } = element.attribs as { alt?: string }
    if (alt?.trim()) builder.addInline(`[Image: ${alt}]`)
  }
  const heading: FormatCallback = (element, walk, builder) => {
    builder.openBlock({ leadingLineBreaks: 2 })
    builder.addInline(`${'#'.repeat(Number(element.name?.slice(1)) || 1)} `)
    walk(element.children, builder)
    builder.closeBlock({ trailingLineBreaks: 2 })
  }
  // Not laid out in columns, which a page could blow up with one huge colspan.
  const cell: FormatCallback = (element, walk, builder) => {
    walk(element.children, builder)
    builder.addInline(' | ')
  }
  const line = { leadingLineBreaks: 1, trailingLineBreaks: 1 }

  return convert(html, {
    wordwrap: false,
    baseElements: { selectors: [] },
    limits: { maxDepth: webLimits.depth, ellipsis: '[Nested too deeply to read.]' },
    formatters: { link, picture, heading, cell },
    selectors: [
      ...unread.map((selector) => ({ selector, format: 'skip' })),
      ...['title', 'h1', 'h2', 'h3', 'h4', 'h5', 'h6'].map((selector) => ({
        selector,
        format: 'heading',
      })),
      ...['td', 'th'].map((selector) => ({ selector, format: 'cell' })),
      ...['tr', 'dt', 'dd', 'caption', 'figcaption', 'summary'].map((selector) => ({
        selector,
        format: 'block',
        options: line,
      })),
      { selector: 'a', format: 'link' },
      { selector: 'img', format: 'picture' },
    ],
  })
}
