import type { ReactNode } from 'react'
import { describeFailure } from '../../../main/contract/index.ts'
import { failureOf } from '../../client/failures.ts'
import { useAnswer } from '../../client/queries.ts'
import { SelectField, TextField } from '../../ui/fields.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { dayChoices, inputOf, isFilled, type TimingForm } from './timing-form.ts'
import { coming } from './wording.ts'

interface FieldsProps {
  form: TimingForm
  onChange: (changes: Partial<TimingForm>) => void
}

const ways: { value: TimingForm['way']; title: string }[] = [
  { value: 'once', title: 'Once' },
  { value: 'days', title: 'On set days' },
  { value: 'interval', title: 'At an interval' },
  { value: 'cron', title: 'By a cron line' },
]
const units = (['minutes', 'hours', 'days'] as const).map((value) => ({ value, title: value }))

export function TimingFields({ form, onChange }: FieldsProps): ReactNode {
  const zones = new Set([form.timeZone, 'UTC', ...Intl.supportedValuesOf('timeZone')])

  return (
    <>
      <div className="field-row">
        <SelectField
          label="How often"
          value={form.way}
          options={ways}
          onChoose={(way) => onChange({ way })}
        />
        {form.way !== 'interval' && (
          <SelectField
            label="Time zone"
            value={form.timeZone}
            options={[...zones].map((value) => ({ value, title: value.replaceAll('_', ' ') }))}
            onChoose={(timeZone) => onChange({ timeZone })}
          />
        )}
      </div>
      <div className="field-row">
        <FieldsOfWay form={form} onChange={onChange} />
      </div>
    </>
  )
}

function FieldsOfWay({ form, onChange }: FieldsProps): ReactNode {
  const text = (name: 'when' | 'time' | 'count' | 'cron') => ({
    required: true,
    value: form[name],
    onText: (typed: string) => onChange({ [name]: typed }),
  })

  switch (form.way) {
    case 'once':
      return <TextField label="When" placeholder="Friday at 5pm" {...text('when')} />
    case 'cron':
      return <TextField label="Cron line" placeholder="30 7 * * MON-FRI" {...text('cron')} />
    case 'days':
      return (
        <>
          <SelectField
            label="Days"
            value={form.days}
            options={Object.entries(dayChoices)
              .map(([value, title]) => ({ value, title }))
              .sort((one, other) => rankOf(one.value) - rankOf(other.value))}
            onChoose={(days) => onChange({ days })}
          />
          <TextField label="At" type="time" {...text('time')} />
        </>
      )
    case 'interval':
      return (
        <>
          <TextField label="Every" type="number" min={1} step="any" {...text('count')} />
          <SelectField
            label="Unit"
            value={form.unit}
            options={units}
            onChoose={(unit) => onChange({ unit })}
          />
        </>
      )
  }
}

/** The groups of days come first, and Sunday last. */
function rankOf(days: string): number {
  return days === '0' ? 7 : Number(days) || 0
}

/** What Croft makes of the timing, before anything is saved. */
export function TimingPreview({ form }: { form: TimingForm }): ReactNode {
  const settled = JSON.parse(useSettled(JSON.stringify(form), 250)) as TimingForm
  const enabled = isFilled(settled)
  const { data, error } = useAnswer('schedules.preview', inputOf(settled), { enabled, once: true })
  const next = data && data.nextRuns.length > 1 && ` Next: ${data.nextRuns.map(coming).join(' · ')}`

  return (
    <p className="hint timing-preview" role="status">
      {enabled && error && describeFailure(failureOf(error))}
      {enabled && data && `${data.described}.${next || ''}`}
    </p>
  )
}
