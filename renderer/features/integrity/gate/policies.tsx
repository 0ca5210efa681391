import type { ReactNode } from 'react'
import {
  type GatePolicy,
  gatePolicy,
  type Input,
  type PolicySetting,
} from '../../../../main/contract/index.ts'
import { refresh, useAction, useAnswer } from '../../../client/queries.ts'
import { call } from '../../../client/runtime.ts'
import { Switch } from '../../../ui/fields.tsx'
import { ErrorNotice } from '../../../ui/notice.tsx'
import { Section } from '../../../ui/section.tsx'
import { Loaded } from '../../../ui/states.tsx'
import { policyTitles } from '../verdicts.tsx'

const meanings: Record<GatePolicy, string> = {
  relaxed: 'Mostly warns. Rules made with the form still hold.',
  standard: 'Stops what goes against a fact, a rejected idea or a rule.',
  strict: 'Also stops claims with no source, and shows a reply only once it is checked.',
}

const subjects: Record<PolicySetting['kind'], string> = {
  agent: 'Agent',
  project: 'Every agent at work in this project',
  person: 'The least for all of their agents',
}

type Change = Omit<Input<'gate.setPolicy'>, 'target'>

export function Policies(): ReactNode {
  const listed = useAnswer('gate.policies', {})

  return (
    <Section
      title="How strictly agents are checked"
      hint="What an agent says and does is checked against what you have decided."
    >
      <dl className="policy-meanings">
        {gatePolicy.options.map((policy) => (
          <div key={policy}>
            <dt>{policyTitles[policy]}</dt>
            <dd className="hint">{meanings[policy]}</dd>
          </div>
        ))}
      </dl>
      <Loaded query={listed}>
        {({ policies, least }) => (
          <ul className="card divided" aria-label="Policies">
            {policies.map((setting) => (
              <PolicyRow key={`${setting.kind} ${setting.name}`} setting={setting} least={least} />
            ))}
          </ul>
        )}
      </Loaded>
      <p className="hint">
        A second opinion asks the agent’s model about what looks doubtful, at one more request. It
        can only make the check stricter, and Strict always asks.
      </p>
    </Section>
  )
}

function PolicyRow({ setting, least }: { setting: PolicySetting; least: GatePolicy }): ReactNode {
  const { kind, name, inForce } = setting
  const changing = useAction(async (change: Change) => {
    await call('gate.setPolicy', { target: { kind, name }, ...change })
    await refresh('gate.policies')
  })
  const { policy, judge } = { ...setting, ...(changing.isPending && changing.variables) }
  const allowed = gatePolicy.options.slice(gatePolicy.options.indexOf(least))
  const isOverruled = inForce !== undefined && inForce !== (setting.policy ?? 'standard')

  return (
    <li className="stack tight">
      <div className="policy-row row wrap" role="group" aria-label={name}>
        <div className="grow">
          <p className="truncate">{name}</p>
          <p className="hint">
            {isOverruled
              ? `${policyTitles[inForce]} holds, as chosen for a project or by an adult`
              : subjects[kind]}
          </p>
        </div>
        <Switch
          label="Second opinion"
          on={judge}
          onSwitch={(on) => changing.mutate({ judge: on })}
        />
        <span className="select">
          <select
            className="input"
            aria-label={`Policy for ${name}`}
            value={policy ?? ''}
            onChange={({ target }) =>
              changing.mutate({ policy: allowed.find((each) => each === target.value) ?? null })
            }
          >
            <option value="">
              {kind === 'project' ? 'Each agent’s own' : 'Default (Standard)'}
            </option>
            {gatePolicy.options.map((each) => (
              <option key={each} value={each} disabled={!allowed.includes(each)}>
                {policyTitles[each]}
              </option>
            ))}
          </select>
        </span>
      </div>
      <ErrorNotice error={changing.error} />
    </li>
  )
}
