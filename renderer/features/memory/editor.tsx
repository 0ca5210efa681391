import { markdown, markdownLanguage } from '@codemirror/lang-markdown'
import { HighlightStyle, syntaxHighlighting } from '@codemirror/language'
import { EditorView } from '@codemirror/view'
import { tags } from '@lezer/highlight'
import type { ReactNode } from 'react'
import { TextEditor } from '../../ui/text-editor.tsx'

const highlighting = HighlightStyle.define([
  { tag: [tags.heading, tags.strong], fontWeight: '700' },
  { tag: tags.emphasis, fontStyle: 'italic' },
  { tag: [tags.link, tags.url], color: 'var(--moss)' },
  { tag: tags.monospace, color: 'var(--code-name)' },
  { tag: [tags.processingInstruction, tags.contentSeparator], color: 'var(--ink-soft)' },
])

const extensions = [
  // Without this, the line that closes the frontmatter would turn it into a heading.
  markdown({ base: markdownLanguage, extensions: { remove: ['SetextHeading'] } }),
  syntaxHighlighting(highlighting),
  EditorView.lineWrapping,
  EditorView.contentAttributes.of({ 'aria-label': 'Note text', spellcheck: 'true' }),
]

export default function Editor(props: { text: string; onEdit: (text: string) => void }): ReactNode {
  return <TextEditor extensions={extensions} {...props} />
}
