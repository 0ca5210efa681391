import { type ReactNode, useState } from 'react'
import {
  CroftError,
  type EntryKind,
  entryLimits,
  type EntrySource,
  type GovernedEntry,
  type GovernedScope,
} from '../../../../main/contract/index.ts'
import { call } from '../../../client/runtime.ts'
import { ActionDialog } from '../../../ui/dialog.tsx'
import { SelectField, Switch, TextArea, TextField } from '../../../ui/fields.tsx'
import { toast } from '../../../ui/toasts.tsx'
import { type MadeRule, RuleForm } from '../rules/rule-form.tsx'
import { scopeOption, useScopes } from './use-scopes.ts'
import { kindOptions, kindWords, nounOf } from './wording.ts'

/** What the form begins with. With an `id`, it revises that entry. */
export type EntryStart = Partial<GovernedEntry> & { kind: EntryKind; scope: GovernedScope }

interface Filled extends Partial<MadeRule> {
  text: string
  reason?: string
  forGuests?: boolean
}

function add(
  kind: EntryKind,
  filled: Filled,
  place: { scope: GovernedScope; source?: EntrySource },
) {
  const input = { ...filled, ...place }
  if (kind === 'fact') return call('facts.add', input)
  if (kind === 'decision') return call('decisions.add', input)
  if (kind === 'invariant') return call('invariants.add', input)
  return call('rejections.add', { ...input, idea: filled.text })
}

export function EntryDialog(props: { start: EntryStart; onClose: () => void }): ReactNode {
  const { start, onClose } = props
  const scopes = useScopes('change')
  const [kind, setKind] = useState(start.kind)
  const [scope, setScope] = useState(start.scope)
  const [text, setText] = useState(start.text ?? '')
  const [reason, setReason] = useState(start.reason ?? '')
  const [forGuests, setForGuests] = useState(start.forGuests ?? false)
  const [made, setMade] = useState<MadeRule>()
  const isHousehold = scope.kind === 'household'

  async function save(): Promise<void> {
    const said = kind === 'invariant' ? made : { text }
    if (!said?.text.trim())
      throw new CroftError('invalid_input', `The ${nounOf(kind)} is not filled in yet.`)

    const filled = { ...said, reason, forGuests: isHousehold && forGuests }
    await (start.id === undefined
      ? add(kind, filled, { scope, source: start.source })
      : call('governed.revise', { id: start.id, ...filled }))
    toast(`The ${nounOf(kind)} is in force.`)
  }

  const why = (
    <TextField
      label={kind === 'rejection' ? 'Why not' : 'Why'}
      maxLength={entryLimits.textCharacters}
      value={reason}
      onText={setReason}
    />
  )

  return (
    <ActionDialog
      title={start.id === undefined ? `Add a ${nounOf(kind)}` : `Revise this ${nounOf(kind)}`}
      verb="Save"
      action={save}
      onClose={onClose}
    >
      {start.id === undefined && (
        <div className="decided-fields">
          <SelectField label="Kind" value={kind} options={kindOptions} onChoose={setKind} />
          <SelectField
            label="Applies to"
            value={scopeOption(scope).value}
            options={scopes}
            onChoose={(key) => setScope(scopes.find(({ value }) => value === key)?.scope ?? scope)}
          />
        </div>
      )}
      {kind === 'invariant' ? (
        <div className="decided-rule">
          <RuleForm initial={{ text, rule: start.rule }} onChange={setMade}>
            {why}
          </RuleForm>
        </div>
      ) : (
        <TextArea
          label={kindWords[kind].asks}
          hint="One short sentence that stands by itself is checked best."
          placeholder={kindWords[kind].example}
          autoFocus
          required
          rows={3}
          maxLength={entryLimits.textCharacters}
          value={text}
          onText={setText}
        />
      )}
      {(kind === 'decision' || kind === 'rejection') && why}
      {isHousehold && (
        <Switch
          label="Guests too"
          hint="Everyone in the household can read this. With this on, a guest’s agent is told it as well."
          on={forGuests}
          onSwitch={setForGuests}
        />
      )}
      {start.id !== undefined && <p className="hint">The earlier wording stays in its history.</p>}
    </ActionDialog>
  )
}
