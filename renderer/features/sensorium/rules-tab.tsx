import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  type ActPolicy,
  actTitles,
  type Agent,
  type BodyAct,
  bodyActs,
  describeSenseRule,
  isAdult,
  type SenseRule,
} from '../../../main/contract/index.ts'
import { useAction, useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { SelectField, Switch } from '../../ui/fields.tsx'
import { Tag } from '../../ui/marks.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { moment } from '../../ui/wording.ts'
import { useMe } from '../people/use-people.ts'
import { RuleDialog } from './rule-dialog.tsx'

export function RulesTab({ agent }: { agent: Agent }): ReactNode {
  const role = useMe()?.role

  return (
    <>
      {role && isAdult(role) && <Rules agent={agent} />}
      <ActPolicies isOwner={role === 'owner'} />
    </>
  )
}

function Rules({ agent }: { agent: Agent }): ReactNode {
  const listed = useAnswer('senses.rules', {}, { everyMs: 5000 })
  const [editing, setEditing] = useState<SenseRule | 'new'>()
  const add = (
    <Button icon={Plus} onClick={() => setEditing('new')}>
      New rule
    </Button>
  )

  return (
    <Section
      title="Your rules"
      hint="A reading sets nothing off unless a rule says so."
      action={add}
    >
      <Loaded query={listed}>
        {({ rules }) => (
          <ul className="card divided">
            {rules.map((rule) => (
              <RuleRow key={rule.id} rule={rule} onEdit={() => setEditing(rule)} />
            ))}
          </ul>
        )}
      </Loaded>
      {editing && (
        <RuleDialog
          rule={editing === 'new' ? undefined : editing}
          agent={agent.name}
          onClose={() => setEditing(undefined)}
        />
      )}
    </Section>
  )
}

function RuleRow({ rule, onEdit }: { rule: SenseRule; onEdit: () => void }): ReactNode {
  const { id, isOn, isDefault, isChanged, isHolding, askFirst, actedAt, cannot } = rule
  const [removing, setRemoving] = useState(false)
  const verb = isDefault ? 'Reset' : 'Remove'
  const facts = [
    isOn && cannot && `It cannot act now. ${cannot}`,
    askFirst && 'Asks you first.',
    actedAt && `Last set off ${moment(actedAt)}.`,
  ]

  return (
    <li className="row wrap">
      <div className="grow">
        <Switch
          label={describeSenseRule(rule)}
          hint={facts.filter(Boolean).join(' ')}
          on={isOn}
          onSwitch={(on) => void call('senses.setRule', { ...rule, isOn: on }).catch(toastFailure)}
        />
      </div>
      {isHolding && <Tag tone="attention">holding now</Tag>}
      {(isChanged || !isDefault) && (
        <Button small look="quiet" onClick={() => setRemoving(true)}>
          {verb}
        </Button>
      )}
      <Button small look="quiet" onClick={onEdit}>
        Edit
      </Button>
      {removing && (
        <ActionDialog
          title={`${verb} this rule?`}
          verb={verb}
          danger={!isDefault}
          action={() => call('senses.removeRule', { id })}
          onClose={() => setRemoving(false)}
        >
          <p>{describeSenseRule(rule)}</p>
          {isDefault && <p className="hint">It goes back to how it began.</p>}
        </ActionDialog>
      )}
    </li>
  )
}

const policies: { value: ActPolicy; title: string }[] = [
  { value: 'allow', title: 'Without asking' },
  { value: 'ask', title: 'After a yes' },
  { value: 'never', title: 'Never' },
]

function ActPolicies({ isOwner }: { isOwner: boolean }): ReactNode {
  const settings = useAnswer('senses.settings', {})
  const setting = useAction((input: { act: BodyAct; policy: ActPolicy }) =>
    call('senses.setPolicy', input),
  )

  return (
    <Section title="What agents may do to this computer" hint="The owner decides, for every agent.">
      <Loaded query={settings}>
        {({ acts }) => (
          <fieldset className="card act-policies" disabled={!isOwner}>
            {bodyActs.map((act) => (
              <SelectField
                key={act}
                label={actTitles[act]}
                hint={acts[act].cannot && `Not possible here. ${acts[act].cannot}`}
                value={acts[act].policy}
                options={policies}
                onChoose={(policy) => setting.mutate({ act, policy })}
              />
            ))}
          </fieldset>
        )}
      </Loaded>
      <ErrorNotice error={setting.error} />
    </Section>
  )
}
