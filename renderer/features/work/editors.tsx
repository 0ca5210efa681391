import { type ReactNode, useRef, useState } from 'react'
import type { OutlinedStep } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { TextField } from '../../ui/fields.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { Loaded, Loading } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { CodeEditor, type CodeEditorHandle, type Problem } from './code-editor.tsx'
import type { Editing } from './use-editing.ts'
import { WorkflowGraph } from './workflow-graph.tsx'

export function DefinitionEditor({ editing }: { editing: Editing }): ReactNode {
  return (
    <>
      <ErrorNotice error={editing.publishing.error} />
      {editing.kind === 'workflow' ? (
        <WorkflowEditor editing={editing} />
      ) : (
        <StepEditor editing={editing} />
      )}
    </>
  )
}

export function PublishButtons({ editing }: { editing: Editing }): ReactNode {
  const { hasDraft, shown, publishing, discard } = editing
  const [discarding, setDiscarding] = useState(false)

  return (
    <>
      {hasDraft && (
        <Button small look="quiet" onClick={() => setDiscarding(true)}>
          Discard
        </Button>
      )}
      <Button
        small
        look="primary"
        disabled={!hasDraft && shown.base !== null}
        busy={publishing.isPending}
        onClick={() => publishing.mutate()}
      >
        Publish
      </Button>
      {discarding && (
        <ActionDialog
          danger
          title="Discard this draft?"
          verb="Discard"
          action={discard}
          onClose={() => setDiscarding(false)}
        >
          <p>What you have typed and not published will be lost.</p>
        </ActionDialog>
      )}
    </>
  )
}

function WorkflowEditor({ editing }: { editing: Editing }): ReactNode {
  const { shown, edit } = editing
  const editor = useRef<CodeEditorHandle>(null)
  const goToLine = (line: number) => editor.current?.goToLine(line)

  const yaml = useSettled(shown.text)
  const preview = useAnswer('workflows.preview', { yaml }, { once: true, keepPrevious: true })
  const { problems, name, steps } = preview.data ?? {}

  // Half-typed YAML is seldom valid, and the graph should not blink out at every key.
  const [drawn, setDrawn] = useState<OutlinedStep[]>()
  if (steps && steps !== drawn) setDrawn(steps)

  return (
    <div className="workflow-editor">
      <div className="stack tight">
        <CodeEditor
          ref={editor}
          kind="workflow"
          text={shown.text}
          problems={problems}
          onEdit={(text) => edit({ text })}
        />
        <ErrorNotice error={preview.error} onRetry={preview.refetch} />
        {problems && <Problems problems={problems} onLine={goToLine} />}
        {name && name !== shown.name && <OtherName editing={editing} name={name} />}
        <StepReference />
      </div>
      <div className="stack tight">
        {preview.isPending && <Loading />}
        {steps === null && (
          <p className="hint">
            {drawn
              ? 'As it was before the problem:'
              : 'The steps are drawn here once nothing is wrong.'}
          </p>
        )}
        {drawn && <WorkflowGraph steps={drawn} yaml={yaml} onLine={goToLine} />}
      </div>
    </div>
  )
}

function Problems(props: { problems: Problem[]; onLine: (line: number) => void }): ReactNode {
  if (props.problems.length === 0) return null

  return (
    <Notice tone="attention">
      <ul aria-label="Problems">
        {props.problems.map(({ line, message }, index) => (
          <li key={index}>
            {line !== null && (
              <button type="button" className="link" onClick={() => props.onLine(line)}>
                Line {line}
              </button>
            )}{' '}
            {message}
          </li>
        ))}
      </ul>
    </Notice>
  )
}

/** The name decides what a publish replaces. */
function OtherName({ editing, name }: { editing: Editing; name: string }): ReactNode {
  const isWorkflow = editing.kind === 'workflow'
  const workflows = useAnswer('workflows.list', {}).data?.workflows
  const steps = useAnswer('steps.list', {}).data?.steps
  const isTaken = (isWorkflow ? workflows : steps)?.some((other) => other.name === name)

  if (isTaken)
    return (
      <Notice tone="attention">
        You have a {name} already. Publishing makes this its next version.
      </Notice>
    )
  if (editing.shown.base === null) return null
  return (
    <Notice tone="plain">
      Under another name this becomes a workflow of its own. {editing.shown.name} stays as it is.
    </Notice>
  )
}

function StepReference(): ReactNode {
  const listed = useAnswer('steps.list', {})

  return (
    <Fold title="The steps that you can use">
      <Loaded query={listed}>
        {({ builtIn, steps }) => (
          <ul className="divided">
            {[...builtIn, ...steps].map((step) => (
              <li key={step.name} className="stack tight">
                <p>
                  <strong>{step.name}</strong> <span className="hint">{step.description}</span>
                </p>
                {'example' in step && <Verbatim value={step.example} />}
              </li>
            ))}
          </ul>
        )}
      </Loaded>
    </Fold>
  )
}

function StepEditor({ editing }: { editing: Editing }): ReactNode {
  const { shown, edit } = editing
  const isNew = shown.base === null

  return (
    <>
      <div className="field-grid">
        {isNew && (
          <TextField
            label="Name"
            placeholder="shout"
            value={shown.name}
            onText={(name) => edit({ name })}
          />
        )}
        <TextField
          label="What it does"
          value={shown.description}
          onText={(description) => edit({ description })}
        />
      </div>
      {isNew && <OtherName editing={editing} name={shown.name.trim()} />}
      <CodeEditor kind="step" text={shown.text} onEdit={(text) => edit({ text })} />
      <p className="hint">
        A JavaScript module, or a script with a <code>#!</code> line that reads its config as JSON
        and prints its output. A workflow uses it by giving its name as a step’s <code>type</code>.
      </p>
    </>
  )
}
