import {
  type FieldName,
  fieldNames,
  type SenseCondition,
  senseFields,
  type SenseValue,
} from '../../../contract/index.ts'
import { wrongUsage } from '../text-input.ts'

export const conditionForms =
  '"disk above 90%", "network is none", "disk nears", "load trend", "silent [SOURCE]", "recovered [SOURCE]" or "squeeze"'

export function fieldOf(word: string): FieldName {
  const field = fieldNames.find((name) => name === word.toLowerCase())
  return field ?? wrongUsage(`"${word}" is not a field. They are ${fieldNames.join(', ')}.`)
}

/** A value as the API takes it or as Croft prints it: 0.6, 60%, 61 °C, true, plugged in. */
export function valueOf(field: FieldName, text: string): SenseValue {
  const { kind, words = [] } = senseFields[field]
  const said = text.trim().toLowerCase()
  if (kind === 'switch' && ['true', words[1]].includes(said)) return 1
  if (kind === 'switch' && ['false', words[0]].includes(said)) return 0

  const unit = field === 'thermal' ? /\s*°?c$/ : /\s*%$/
  const isInHundredths = kind === 'level' && unit.test(said)
  const digits = isInHundredths ? said.replace(unit, '') : said
  if (digits === '' || !Number.isFinite(Number(digits))) return kind === 'choice' ? said : text
  return isInHundredths ? Number(digits) / 100 : Number(digits)
}

/** Every word counts, so "disk nears and load above 0.5" is refused and not cut short. */
export function conditionOf(text: string): SenseCondition {
  const [first = '', ...rest] = text.trim().split(/\s+/)
  if (first === 'squeeze' && rest.length === 0) return { kind: first }
  if (first === 'silent' || first === 'recovered')
    return { kind: first, source: rest.join(' ') || undefined }

  const [kind, ...words] = rest
  if ((kind === 'nears' || kind === 'trend') && words.length === 0)
    return { kind, field: fieldOf(first) }
  if ((kind !== 'is' && kind !== 'above' && kind !== 'below') || words.length === 0)
    return wrongUsage(`A condition reads like ${conditionForms}.`)

  const field = fieldOf(first)
  const value = valueOf(field, words.join(' '))
  if (kind === 'is') return { kind, field, value }
  if (typeof value === 'number') return { kind, field, value }
  return wrongUsage(`"${value}" is not a number. A condition reads like ${conditionForms}.`)
}
