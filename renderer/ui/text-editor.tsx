import { defaultKeymap, history, historyKeymap } from '@codemirror/commands'
import { Annotation, type Extension, Transaction } from '@codemirror/state'
import { EditorView, keymap } from '@codemirror/view'
import { type ReactNode, useEffect, useEffectEvent, useLayoutEffect, useRef } from 'react'
import { fromEditable, toEditable } from './editable-text.ts'
import './text-editor.css'

const basics = [
  history(),
  keymap.of([...defaultKeymap.filter(({ key }) => key !== 'Mod-/'), ...historyKeymap]),
]

/** Marks a change that the person did not type. */
const fromOutside = Annotation.define<true>()

interface TextEditorProps {
  text: string
  /** Its language, colours and name. Other extensions start the editor afresh. */
  extensions: Extension
  onEdit: (text: string) => void
  onCreate?: (view: EditorView) => void
}

export function TextEditor({ text, extensions, onEdit, onCreate }: TextEditorProps): ReactNode {
  const parent = useRef<HTMLDivElement>(null)
  const view = useRef<EditorView>(null)

  const report = useEffectEvent((edited: string) => onEdit(fromEditable(edited, text)))
  const textAtStart = useEffectEvent(() => toEditable(text))
  const announce = useEffectEvent((created: EditorView) => onCreate?.(created))

  useEffect(() => {
    const reporting = EditorView.updateListener.of(({ docChanged, transactions, state }) => {
      const typed = !transactions.some((transaction) => transaction.annotation(fromOutside))
      if (docChanged && typed) report(state.doc.toString())
    })

    const created = new EditorView({
      parent: parent.current ?? undefined,
      doc: textAtStart(),
      extensions: [basics, extensions, reporting],
    })
    view.current = created
    announce(created)
    return () => created.destroy()
  }, [extensions])

  useLayoutEffect(() => {
    const insert = toEditable(text)
    if (!view.current || view.current.state.doc.toString() === insert) return

    view.current.dispatch({
      changes: { from: 0, to: view.current.state.doc.length, insert },
      annotations: [fromOutside.of(true), Transaction.addToHistory.of(false)],
    })
  }, [text])

  return <div ref={parent} className="editor" />
}
