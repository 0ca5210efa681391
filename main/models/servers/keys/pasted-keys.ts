import { CroftError } from '../../../contract/index.ts'
import { isPlaceholder } from './redaction.ts'

export const headerText = /^[\x20-\x7e]+$/

/** How the keys of the best-known providers begin. */
export const knownKey = /(^|[^\w-])(sk-|sk_|gsk_|xai-|hf_|AIza)[\w-]{16,}/

/** Azure needs this one. Any other part of a query could be a key. */
const allowedParameter = 'api-version'

/** The key in what a person pasted. A blank field gives none. */
export function pastedKey(pasted: string | undefined): string | undefined {
  const key = pasted?.replace(/^Bearer\s+/i, '')
  if (!key) return undefined
  if (headerText.test(key)) return key

  throw new CroftError(
    'invalid_input',
    'The API key holds a line break, or another character that cannot be sent in a header.',
    { remedy: 'Copy the key again, with nothing around it.' },
  )
}

/** These fields are stored and shown, so a key must not be in them. No refusal repeats them. */
export function refuseMisplacedKey(
  { baseUrl, name = '', model = '' }: { baseUrl: string; name?: string; model?: string },
  key: string | null | undefined,
): void {
  const url = new URL(baseUrl)
  const hasQuery = [...url.searchParams.keys()].some((name) => name !== allowedParameter)
  if (url.username || url.password || url.hash || hasQuery) {
    throw misplaced('The address has a password, a query or a fragment, which could hold a key.')
  }

  const spellings = key && !isPlaceholder(key) ? [key, encodeURIComponent(key)] : []
  for (const [field, text] of Object.entries({ address: baseUrl, name, model })) {
    if (knownKey.test(text) || spellings.some((spelling) => text.includes(spelling))) {
      throw misplaced(`The ${field} seems to hold an API key.`)
    }
  }
}

function misplaced(message: string): CroftError {
  return new CroftError('invalid_input', message, {
    remedy: 'Take that part out, and give any key as the API key. Nothing was stored.',
  })
}
