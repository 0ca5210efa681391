import { CroftError } from '../../../contract/index.ts'
import { asText, parseTemplate, type Scope } from '../templates.ts'

/** A template that begins the address is used as it is. Any other stays within its part of it. */
export function fillAddress(written: string, scope: Scope): string {
  let address = ''
  for (const part of parseTemplate(written.trim())) {
    if (typeof part === 'string') {
      address += part
      continue
    }

    const value = asText(part.evaluate(scope))
    address += address === '' ? value.trim() : fitted(value, address, part.text)
  }
  return address
}

function fitted(value: string, before: string, template: string): string {
  const refusal = (fault: string, remedy: string) =>
    new CroftError('invalid_input', `{{ ${template} }} ${fault}.`, { remedy })

  const isInHost = !/^[^/]*\/\/[^/?#]*[/?#]/.test(before)
  if (isInHost) {
    if (/[/.:-]$/.test(before) && /^[\p{L}\p{N}._:-]+$/u.test(value)) return value
    throw refusal(
      "would change which host the url names, or is no host's name",
      'Put a / before a path, as in https://example.org/{{ input.page }}.',
    )
  }

  // No spelling of these survives in a path.
  if (!/[?#]/.test(before) && /^\.\.?$/.test(value))
    throw refusal("would climb out of the url's path", 'Give it a name other than . or ..')
  return encodeURIComponent(value.toWellFormed())
}
