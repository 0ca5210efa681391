import type { ReactNode } from 'react'
import { capitalised, type Span, type Weekday, weekdays } from '../../../main/contract/index.ts'
import { Switch } from '../../ui/fields.tsx'
import type { RuleFieldsProps } from './rule-fields.tsx'

const daytime: Span = { from: '08:00', until: '20:00' }
const everyDay = Object.fromEntries(weekdays.map((day) => [day, daytime]))

export function HoursFields({ rules: { hours }, change }: RuleFieldsProps): ReactNode {
  function setDay(day: Weekday, span: Span | undefined): void {
    const { [day]: _before, ...others } = hours ?? {}
    change({ hours: span ? { ...others, [day]: span } : others })
  }

  return (
    <>
      <Switch
        label="Only at set hours"
        hint="At other times agents and terminals rest. Old conversations can still be read."
        on={hours !== null}
        onSwitch={(on) => change({ hours: on ? everyDay : null })}
      />
      {hours && (
        <div className="child-hours">
          {weekdays.map((day) => (
            <Day key={day} day={day} span={hours[day]} onChange={(span) => setDay(day, span)} />
          ))}
        </div>
      )}
    </>
  )
}

interface DayProps {
  day: Weekday
  span: Span | undefined
  onChange: (span: Span | undefined) => void
}

function Day({ day, span, onChange }: DayProps): ReactNode {
  const title = capitalised(day)

  const timeField = (times: Span, edge: keyof Span) => (
    <input
      className="input"
      type="time"
      required
      aria-label={`${title} ${edge}`}
      value={times[edge]}
      onChange={(event) => onChange({ ...times, [edge]: event.target.value })}
    />
  )
  return (
    <div className="row">
      <Switch
        label={title}
        on={span !== undefined}
        onSwitch={(on) => onChange(on ? daytime : undefined)}
      />
      {span ? (
        <>
          {timeField(span, 'from')} to {timeField(span, 'until')}
          {span.until !== '' && span.until <= span.from && (
            <span className="hint">the next day</span>
          )}
        </>
      ) : (
        <span className="hint">Not at all</span>
      )}
    </div>
  )
}
