import type { ReactNode } from 'react'
import { SelectField, Switch, TextArea, TextField } from '../../../ui/fields.tsx'
import type { RuleDraft } from './rule-draft.ts'

export interface FieldsProps {
  draft: RuleDraft
  change: (fields: Partial<RuleDraft>) => void
}

function PlainFields({ draft, change }: FieldsProps): ReactNode {
  return (
    <TextArea
      label="The rule"
      hint="The agent’s model judges this, which takes one more request for each action."
      placeholder="Never give medical advice without saying to ask a doctor."
      rows={3}
      value={draft.plain}
      onText={(plain) => change({ plain })}
    />
  )
}

function PathFields({ draft, change }: FieldsProps): ReactNode {
  return (
    <>
      <SelectField
        label="The agent must not"
        value={draft.access}
        options={[
          { value: 'write', title: 'Change them' },
          { value: 'read', title: 'Read them' },
          { value: 'any', title: 'Read or change them' },
        ]}
        onChoose={(access) => change({ access })}
      />
      <div className="rule-pair">
        <TextArea
          label="Files, folders or notes"
          hint="One a line. * stands for any part of a name."
          placeholder={'taxes\n*.key\njournal/2024*'}
          rows={3}
          spellCheck={false}
          value={draft.globs}
          onText={(globs) => change({ globs })}
        />
        <TextArea
          label="Apart from (optional)"
          placeholder="taxes/checklist.md"
          rows={3}
          spellCheck={false}
          value={draft.except}
          onText={(except) => change({ except })}
        />
      </div>
    </>
  )
}

function CommandFields({ draft, change }: FieldsProps): ReactNode {
  return (
    <TextField
      label="The command"
      hint="A program, then any arguments that make it forbidden. Their order does not matter."
      placeholder="git push --force"
      value={draft.command}
      onText={(command) => change({ command })}
    />
  )
}

function ToolFields({ draft, change }: FieldsProps): ReactNode {
  return (
    <TextArea
      label="Tools"
      hint="One a line. * stands for any part of a name, and calendar/* for all of that tool server’s."
      placeholder={'WebFetch\ncalendar/delete_*'}
      rows={3}
      spellCheck={false}
      value={draft.tools}
      onText={(tools) => change({ tools })}
    />
  )
}

function TextFields({ draft, change }: FieldsProps): ReactNode {
  return (
    <>
      <div className="rule-pair">
        <SelectField
          label="The agent must"
          value={draft.must}
          options={[
            { value: 'avoid', title: 'Never write' },
            { value: 'include', title: 'Always include' },
          ]}
          onChoose={(must) => change({ must })}
        />
        {draft.must === 'avoid' && (
          <TextField
            label="Write instead (optional)"
            value={draft.replacement}
            onText={(replacement) => change({ replacement })}
          />
        )}
      </div>
      {draft.isPattern ? (
        <TextField
          label="The pattern"
          hint="A regular expression, in RE2’s syntax. Capitals make no difference."
          placeholder={String.raw`\b\d{4}( ?\d{4}){3}\b`}
          value={draft.pattern}
          onText={(pattern) => change({ pattern })}
        />
      ) : (
        <TextArea
          label="Words or phrases"
          hint="One a line. Any one of them counts, and capitals make no difference."
          placeholder="surprise party"
          rows={2}
          value={draft.words}
          onText={(words) => change({ words })}
        />
      )}
      <Switch
        label="Use a pattern"
        on={draft.isPattern}
        onSwitch={(isPattern) => change({ isPattern })}
      />
    </>
  )
}

function SizeFields({ draft, change }: FieldsProps): ReactNode {
  return (
    <div className="rule-pair">
      <TextField
        label="At most"
        type="number"
        min={1}
        placeholder="200"
        value={draft.most}
        onText={(most) => change({ most })}
      />
      <SelectField
        label="Counted in"
        value={draft.unit}
        options={[
          { value: 'words', title: 'Words' },
          { value: 'lines', title: 'Lines' },
          { value: 'characters', title: 'Characters' },
        ]}
        onChoose={(unit) => change({ unit })}
      />
    </div>
  )
}

const fieldsFor = {
  words: PlainFields,
  path: PathFields,
  command: CommandFields,
  tool: ToolFields,
  text: TextFields,
  size: SizeFields,
}

export function KindFields(props: FieldsProps): ReactNode {
  const Fields = fieldsFor[props.draft.on]
  return <Fields {...props} />
}
