import { Search } from 'lucide-react'
import { type ComponentProps, type ReactNode, useId } from 'react'
import './fields.css'

interface Labelled {
  label: string
  hint?: ReactNode
}

interface ControlIds {
  id: string
  'aria-describedby': string | undefined
}

function Field(props: Labelled & { control: (ids: ControlIds) => ReactNode }): ReactNode {
  const { label, hint, control } = props
  const id = useId()
  const hintId = hint ? `${id}-hint` : undefined

  return (
    <div className="field">
      <label htmlFor={id}>{label}</label>
      {control({ id, 'aria-describedby': hintId })}
      {hint && (
        <p id={hintId} className="hint">
          {hint}
        </p>
      )}
    </div>
  )
}

type TextProps = Labelled & ComponentProps<'input'> & { onText: (text: string) => void }

export function TextField({ label, hint, onText, ...input }: TextProps): ReactNode {
  const control = (ids: ControlIds) => (
    <input
      className="input"
      autoComplete="off"
      spellCheck={false}
      onChange={(event) => onText(event.target.value)}
      {...ids}
      {...input}
    />
  )
  return <Field label={label} hint={hint} control={control} />
}

type AreaProps = Labelled & ComponentProps<'textarea'> & { onText: (text: string) => void }

export function TextArea({ label, hint, onText, ...area }: AreaProps): ReactNode {
  const control = (ids: ControlIds) => (
    <textarea
      className="input"
      onChange={(event) => onText(event.target.value)}
      {...ids}
      {...area}
    />
  )
  return <Field label={label} hint={hint} control={control} />
}

interface Choices<Value> {
  value: Value
  options: { value: Value; title: string; summary?: string }[]
  onChoose: (value: Value) => void
}

export function SelectField<Value extends string>(props: Labelled & Choices<Value>): ReactNode {
  const { label, hint, value, options, onChoose } = props

  const control = (ids: ControlIds) => (
    <span className="select">
      <select
        className="input"
        value={value}
        onChange={(event) => onChoose(event.target.value as Value)}
        {...ids}
      >
        {options.map((option) => (
          <option key={option.value} value={option.value}>
            {option.title}
          </option>
        ))}
      </select>
    </span>
  )
  return <Field label={label} hint={hint} control={control} />
}

export function RadioCards<Value extends string>(props: Labelled & Choices<Value>): ReactNode {
  const { label, value, options, onChoose } = props
  const name = useId()

  return (
    <fieldset className="field">
      <legend>{label}</legend>
      <div className="radio-cards">
        {options.map((option) => (
          <label key={option.value}>
            <input
              type="radio"
              name={name}
              checked={option.value === value}
              onChange={() => onChoose(option.value)}
            />
            <span>
              <strong>{option.title}</strong>
              {option.summary && <span className="hint">{option.summary}</span>}
            </span>
          </label>
        ))}
      </div>
    </fieldset>
  )
}

export function Switch(
  props: Labelled & { on: boolean; onSwitch: (on: boolean) => void },
): ReactNode {
  const { label, hint, on, onSwitch } = props

  const control = (ids: ControlIds) => (
    <input
      type="checkbox"
      role="switch"
      className="switch"
      checked={on}
      onChange={(event) => onSwitch(event.target.checked)}
      {...ids}
    />
  )
  return <Field label={label} hint={hint} control={control} />
}

interface SearchBoxProps {
  label: string
  value: string
  onText: (text: string) => void
}

export function SearchBox({ label, value, onText }: SearchBoxProps): ReactNode {
  return (
    <div className="search-box">
      <Search />
      <input
        type="search"
        className="input"
        aria-label={label}
        placeholder={label}
        value={value}
        onChange={(event) => onText(event.target.value)}
      />
    </div>
  )
}

export function Form(props: { onSubmit: () => void; children: ReactNode }): ReactNode {
  return (
    <form
      className="stack"
      onSubmit={(event) => {
        event.preventDefault()
        props.onSubmit()
      }}
    >
      {props.children}
    </form>
  )
}
