import { Image } from 'lucide-react'
import {
  type ComponentProps,
  type ComponentType,
  createContext,
  createElement,
  memo,
  type ReactNode,
  use,
  useRef,
} from 'react'
import ReactMarkdown, { type Components } from 'react-markdown'
import rehypeHighlight from 'rehype-highlight'
import remarkGfm from 'remark-gfm'
import { openNote } from '../../shell/navigation.ts'
import { CopyButton } from '../../ui/copy-button.tsx'
import { ErrorBoundary } from '../../ui/error-boundary.tsx'
import './markdown.css'
import { linkNoteIds, linkTarget } from './note-links.ts'

/** Past this, parsing would stall the window, so the text is shown as it is. */
const longestFormatted = 100_000

export interface LinkProps {
  address: string
  children: ReactNode
}

/** What draws the links. Within a note, more addresses lead somewhere. */
export const LinkDrawing = createContext<ComponentType<LinkProps>>(Link)

function Anchor({ href = '', children }: ComponentProps<'a'>): ReactNode {
  return createElement(use(LinkDrawing), { address: href, children })
}

const components: Components = {
  a: Anchor,
  img: ({ src = '', alt }) => (
    <Link address={src}>
      <Image /> {alt || 'Image'}
    </Link>
  ),
  pre: CodeBlock,
  table: ({ children }) => (
    <div className="markdown-table" tabIndex={0}>
      <table>{children}</table>
    </div>
  ),
  input: ({ checked }) => (
    <input type="checkbox" disabled checked={checked} aria-label={checked ? 'Done' : 'To do'} />
  ),
}

let highlighter: ReturnType<typeof rehypeHighlight> | undefined

/** Setting up the highlighter costs more than most replies take to draw, so it is done once. */
const sharedHighlighter = () => (highlighter ??= rehypeHighlight())

/** HTML in the text stays text, and nothing is fetched: an image is a link to itself. */
export const Markdown = memo(function Markdown({ text }: { text: string }): ReactNode {
  const unformatted = <p className="markdown as-typed">{text}</p>
  if (text.length > longestFormatted) return unformatted

  return (
    <ErrorBoundary fallback={() => unformatted}>
      <div className="markdown">
        <ReactMarkdown
          remarkPlugins={[remarkGfm, linkNoteIds]}
          rehypePlugins={/```|~~~/.test(text) ? [sharedHighlighter] : []}
          components={components}
          // An address reaches the page only through `Link`, which judges it.
          urlTransform={(address) => address}
        >
          {text}
        </ReactMarkdown>
      </div>
    </ErrorBoundary>
  )
})

export function Link({ address, children }: LinkProps): ReactNode {
  const target = linkTarget(address)
  if (target.kind === 'none') return children
  if (target.kind === 'note') return <NoteLink id={target.id}>{children}</NoteLink>

  return (
    <a href={address} title={address} target="_blank" rel="noreferrer">
      {children}
    </a>
  )
}

export function NoteLink({ id, children }: { id: string; children: ReactNode }): ReactNode {
  return (
    <button type="button" role="link" className="link" title={id} onClick={() => openNote(id)}>
      {children}
    </button>
  )
}

function CodeBlock({ children }: ComponentProps<'pre'>): ReactNode {
  const code = useRef<HTMLPreElement>(null)

  return (
    <div className="markdown-code">
      <pre ref={code} tabIndex={0}>
        {children}
      </pre>
      <CopyButton label="Copy the code" text={() => code.current?.textContent ?? ''} />
    </div>
  )
}
