import type { ReactNode } from 'react'
import { claimLimits, type SubjectKind } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { RadioCards, SelectField, TextArea, TextField } from '../../ui/fields.tsx'
import { Loaded } from '../../ui/states.tsx'
import type { CheckForm } from './check-form.ts'

interface FieldsProps {
  form: CheckForm
  about: SubjectKind
  onChange: (change: Partial<CheckForm>) => void
}

export function CheckFields(props: FieldsProps): ReactNode {
  const { form, onChange } = props

  return (
    <div className="check-fields stack">
      <RadioCards
        label="How it is checked"
        value={form.kind}
        options={[
          { value: 'command', title: 'A command' },
          { value: 'question', title: 'A question' },
          { value: 'step', title: 'Another step' },
        ]}
        onChoose={(kind) => onChange({ kind })}
      />
      {form.kind === 'command' && <CommandField {...props} />}
      {form.kind === 'step' && <StepFields {...props} />}
      {form.kind === 'question' && (
        <TextField
          label="Question"
          hint="It comes to you as a to-do, which you answer with Supports or Refutes."
          required
          spellCheck
          maxLength={claimLimits.textCharacters}
          value={form.question}
          onText={(question) => onChange({ question })}
        />
      )}
      <FiringFields {...props} />
    </div>
  )
}

function CommandField({ form, about, onChange }: FieldsProps): ReactNode {
  return (
    <TextField
      label="Command"
      hint={
        <>
          Exit code 0 supports the claim, and any other refutes it. <Sees {...{ form, about }} />
        </>
      }
      required
      data-code
      value={form.command}
      onText={(command) => onChange({ command })}
    />
  )
}

function Sees({ form, about }: Omit<FieldsProps, 'onChange'>): ReactNode {
  if (about === 'project') return 'It runs in the project’s folder.'

  const text = about === 'workflow' ? 'yaml' : 'source'
  const fields = form.runWhen === 'publish' ? text : 'output'
  return (
    <>
      It can use <code>{`{{ subject.${fields} }}`}</code>
      {form.runWhen === 'run' && (
        <>
          {' '}
          and <code>{'{{ subject.input }}'}</code>
        </>
      )}
      .
    </>
  )
}

function StepFields({ form, about, onChange }: FieldsProps): ReactNode {
  const listed = useAnswer('steps.list', {})

  return (
    <Loaded query={listed}>
      {({ builtIn, steps }) => {
        const all = [...builtIn, ...steps]
        const types = new Set([...all.map(({ name }) => name), form.type])

        return (
          <>
            <SelectField
              label="Step type"
              hint={all.find(({ name }) => name === form.type)?.description}
              value={form.type}
              options={[...types].map((type) => ({ value: type, title: type || 'Choose…' }))}
              onChoose={(type) => onChange({ type })}
            />
            <TextArea
              label="Config, as YAML"
              hint={<Sees {...{ form, about }} />}
              rows={4}
              data-code
              spellCheck={false}
              value={form.config}
              onText={(config) => onChange({ config })}
            />
          </>
        )
      }}
    </Loaded>
  )
}

function FiringFields({ form, about, onChange }: FieldsProps): ReactNode {
  return (
    <div className="field-grid">
      {about !== 'project' && (
        <SelectField
          label="When it fires"
          value={form.runWhen}
          options={[
            { value: 'run', title: 'After a run' },
            { value: 'publish', title: 'When a version is published' },
          ]}
          onChoose={(runWhen) => onChange({ runWhen })}
        />
      )}
      <SelectField
        label="How often"
        value={form.policy}
        options={[
          { value: 'usual', title: 'As suits the check' },
          { value: 'always', title: 'Every time' },
          { value: 'on_change', title: 'Once for each version' },
          { value: 'sample', title: 'On a sample' },
          { value: 'manual', title: 'Only when asked' },
        ]}
        onChoose={(policy) => onChange({ policy })}
      />
      {form.policy === 'usual' && (
        <p className="hint whole-row">
          Every time, or once for each version if it asks a person or a model.
        </p>
      )}
      {form.policy === 'sample' && (
        <TextField
          label="Sample, in per cent"
          type="number"
          required
          min={0.01}
          max={100}
          step="any"
          value={form.samplePercent}
          onText={(samplePercent) => onChange({ samplePercent })}
        />
      )}
      {form.policy === 'on_change' && (
        <TextField
          label="And again after, in days"
          type="number"
          min={0.01}
          step="any"
          placeholder="The usual"
          value={form.freshnessDays}
          onText={(freshnessDays) => onChange({ freshnessDays })}
        />
      )}
    </div>
  )
}
