import type { ReactNode } from 'react'
import {
  describeOwnCondition,
  describeValue,
  type FieldName,
  fieldNames,
  type SenseCondition,
  senseFields,
  type StateCondition,
} from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { SelectField, TextField } from '../../ui/fields.tsx'

type Subject = FieldName | 'source'

const subjects = [
  ...fieldNames.map((value) => ({ value, title: senseFields[value].title })),
  { value: 'source' as const, title: 'A source' },
]

/** Everything that can be said of a subject. A number in it is only a beginning. */
function conditionsOn(subject: Subject): [SenseCondition, ...SenseCondition[]] {
  if (subject === 'source') return [{ kind: 'silent' }, { kind: 'recovered' }]
  if (subject === 'grip') return [{ kind: 'squeeze' }]

  const field = subject
  const { kind, bound, choices = [] } = senseFields[field]
  const is = (value: string | number) => ({ kind: 'is' as const, field, value })
  if (kind === 'switch') return [is(1), is(0)]
  if (kind === 'choice') return [is(choices[0] ?? ''), ...choices.slice(1).map(is)]

  const [high, low] = kind === 'level' ? [0.9, 0.2] : [1, 1]
  return [
    { kind: 'above', field, value: high },
    { kind: 'below', field, value: low },
    ...(bound ? [{ kind: 'nears' as const, field }] : []),
    ...(kind === 'level' ? [{ kind: 'trend' as const, field }] : []),
  ]
}

function subjectOf(when: SenseCondition): Subject {
  if ('field' in when) return when.field
  return when.kind === 'squeeze' ? 'grip' : 'source'
}

function verbOf(when: SenseCondition): string {
  if (when.kind === 'is') return `is ${describeValue(when.field, when.value)}`
  return {
    above: 'is above',
    below: 'is below',
    nears: 'nears its bound',
    trend: 'changes its trend',
    silent: 'falls silent',
    recovered: 'recovers',
    squeeze: 'is squeezed',
  }[when.kind]
}

interface ConditionProps<Condition = SenseCondition> {
  when: Condition
  onChange: (when: SenseCondition) => void
}

export function ConditionFields({ when, onChange }: ConditionProps): ReactNode {
  const subject = subjectOf(when)
  const possible = new Map([...conditionsOn(subject), when].map((each) => [verbOf(each), each]))

  return (
    <div className="field-row">
      <SelectField
        label="When"
        value={subject}
        options={subjects}
        onChoose={(chosen) => onChange(conditionsOn(chosen)[0])}
      />
      <SelectField
        label="Condition"
        value={verbOf(when)}
        options={[...possible.keys()].map((verb) => ({ value: verb, title: verb }))}
        onChoose={(verb) => onChange(possible.get(verb) ?? when)}
      />
      {(when.kind === 'above' || when.kind === 'below') && (
        <Threshold key={when.field + when.kind} when={when} onChange={onChange} />
      )}
      {(when.kind === 'silent' || when.kind === 'recovered') && (
        <WhichSource when={when} onChange={onChange} />
      )}
    </div>
  )
}

function Threshold({
  when,
  onChange,
}: ConditionProps<SenseCondition & { kind: 'above' | 'below' }>): ReactNode {
  const isLevel = senseFields[when.field].kind === 'level'
  const units: Partial<Record<FieldName, string>> = { thermal: '°C', idle: 'Seconds' }
  const scale = isLevel ? 100 : 1

  return (
    <TextField
      label={units[when.field] ?? (isLevel ? 'Percent' : 'Number')}
      type="number"
      required
      min={0}
      max={isLevel ? 100 : undefined}
      defaultValue={Math.round(when.value * scale)}
      onText={(text) => onChange({ ...when, value: Number(text) / scale })}
    />
  )
}

function WhichSource({
  when,
  onChange,
}: ConditionProps<SenseCondition & { kind: 'silent' | 'recovered' }>): ReactNode {
  const names = useAnswer('senses.sources', {}).data?.sources.map(({ name }) => name) ?? []

  return (
    <SelectField
      label="Source"
      value={when.source ?? ''}
      options={[...new Set(['', when.source ?? '', ...names])].map((value) => ({
        value,
        title: value || 'Any',
      }))}
      onChoose={(source) => onChange({ ...when, source: source || undefined })}
    />
  )
}

const exceptions = fieldNames
  .filter((field) => senseFields[field].kind === 'switch' && field !== 'grip')
  .flatMap((field) => [1, 0].map((value): StateCondition => ({ kind: 'is', field, value })))

export function ExceptionField(props: {
  unless: StateCondition | undefined
  onChange: (unless: StateCondition | undefined) => void
}): ReactNode {
  const { unless, onChange } = props
  const possible = new Map(
    [...exceptions, ...(unless ? [unless] : [])].map((each) => [describeOwnCondition(each), each]),
  )

  return (
    <SelectField
      label="Unless"
      value={unless ? describeOwnCondition(unless) : ''}
      options={['', ...possible.keys()].map((value) => ({ value, title: value || 'No exception' }))}
      onChoose={(chosen) => onChange(possible.get(chosen))}
    />
  )
}
