import { type ReactNode, useMemo } from 'react'
import type { Json } from '../../../main/contract/index.ts'
import { Button } from '../../ui/button.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { offerFile } from '../../ui/offer-file.ts'
import { counted } from '../../ui/wording.ts'
import { isRecord } from './run-fields.ts'
import './value-view.css'

/** A step may put out megabytes, and laying those out would stall the window. */
const charactersShown = 50_000
const fieldsShown = 20
const itemsShown = 12
const longestInline = 100

/** An input or an output as people read it, with the whole of it as JSON behind Details. */
export function ValueView({ title, value }: { title: string; value: Json }): ReactNode {
  const fields = isRecord(value) ? Object.entries(value).filter(([, field]) => field !== '') : []

  return (
    <div className="value-view" role="group" aria-label={title}>
      <p className="caption">{title}</p>
      {fields.length === 0 ? (
        <Plain value={value} />
      ) : (
        <dl>
          {fields.slice(0, fieldsShown).map(([name, field]) => (
            <div key={name}>
              <dt className="hint truncate">{name}</dt>
              <dd>
                <Plain value={field} />
              </dd>
            </div>
          ))}
        </dl>
      )}
      {fields.length > fieldsShown && (
        <p className="hint">And {counted(fields.length - fieldsShown, 'more field')}.</p>
      )}
      {typeof value === 'object' && value !== null && Object.keys(value).length > 0 && (
        <Fold title="Details">
          <AsJson value={value} />
        </Fold>
      )}
    </div>
  )
}

function Plain({ value }: { value: Json }): ReactNode {
  if (typeof value === 'string' && (value.length > longestInline || value.trimEnd().includes('\n')))
    return <LongText text={value} />
  if (value === null || value === '') return <span className="hint">Nothing</span>
  if (typeof value !== 'object') return <code className="as-typed">{String(value).trimEnd()}</code>

  const size = Object.keys(value).length
  if (!Array.isArray(value))
    return <span className="hint">{size === 0 ? 'Nothing' : counted(size, 'field')}</span>
  if (size === 0 || size > itemsShown || !value.every(isShort))
    return <span className="hint">{counted(size, 'item')}</span>

  return (
    <ul className="row wrap">
      {value.map((item, index) => (
        <li key={index}>
          <code>{item}</code>
        </li>
      ))}
    </ul>
  )
}

function isShort(value: Json): value is string | number {
  return typeof value === 'number' || (typeof value === 'string' && value.length <= longestInline)
}

function AsJson({ value }: { value: Json }): ReactNode {
  const text = useMemo(() => JSON.stringify(value, null, 2), [value])
  return <LongText text={text} />
}

export function LongText({ text }: { text: string }): ReactNode {
  return (
    <>
      <Verbatim value={text.slice(0, charactersShown)} />
      {text.length > charactersShown && (
        <Button small look="quiet" onClick={() => offerFile('output.txt', new Blob([text]))}>
          Save all of it ({counted(text.length - charactersShown, 'more character')})
        </Button>
      )}
    </>
  )
}
