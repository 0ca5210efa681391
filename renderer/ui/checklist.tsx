import type { ReactNode } from 'react'
import './checklist.css'

interface ChecklistProps {
  label: string
  hint?: string
  options: { value: string; title: string; detail?: string }[]
  /** In the order in which they were ticked. */
  chosen: string[]
  onChoose: (chosen: string[]) => void
}

export function Checklist({ label, hint, options, chosen, onChoose }: ChecklistProps): ReactNode {
  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="checklist">
        {options.map(({ value, title, detail }) => (
          <label key={value} className="row">
            <input
              type="checkbox"
              checked={chosen.includes(value)}
              onChange={({ target }) =>
                onChoose(target.checked ? [...chosen, value] : chosen.filter((it) => it !== value))
              }
            />
            <span className="truncate">{title}</span>
            {detail && <span className="hint grow truncate">{detail}</span>}
          </label>
        ))}
      </div>
      {hint && <p className="hint">{hint}</p>}
    </fieldset>
  )
}
