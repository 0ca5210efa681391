import { isObject, jsonOrText } from '../../../base/json.ts'
import type { ErrorCode } from '../../../contract/index.ts'

export type Ability = 'tools' | 'vision'

/** What a server's error means, and what a person can do about it. */
export interface Diagnosis {
  code: ErrorCode
  /** Follows the provider's name. */
  finding: string
  remedy: string
  /** Whether waiting may mend it. */
  passing?: true
  lacks?: Ability
}

interface Rule extends Diagnosis {
  applies(status: number | undefined, body: string): boolean
}

const overflow =
  /context[ _](length|window|size|limit)|maximum context|(prompt|input) (is )?too long|tokens to keep|n_keep.{0,20}n_ctx|exceeds the maximum (number of tokens|model length)|maximum (prompt|model) length|reduce the length/i
/** The words that come just before the window, in the refusals that name it. */
const beforeWindow = [
  /\bn_ctx\\?"?(?:: ?| \()/,
  /(?:context|model|prompt) (?:length|size|window)(?: is| of)?(?: only)? \(?/,
  /(?:tokens|context limit: \d+ \+ \d+) (?:>|\\u003e) /,
  /number of tokens allowed \(?/,
  /configured limit of /,
]
const namedWindow = new RegExp(
  `(?:${beforeWindow.map(({ source }) => source).join('|')})(\\d{1,3}(?:,\\d{3})+|\\d{3,})`,
  'gi',
)
const noCredit =
  /insufficient[ _](quota|credits?|balance|funds)|credit balance|billing[ _](error|hard)|(spend(ing)?|usage) limit/i
// Gemini words its limit per minute as OpenAI words an empty account, but says when to retry.
const quotaForGood = /^(?![^]*retry)[^]*exceeded your current quota/i
const noTools =
  /(does not|doesn't) support (tools|tool use|function)|support tool use|tools param requires|enable-auto-tool-choice|(tools?|function)( calling| use)? (is|are) not supported/i
const noImages =
  /(not|n't) support (image|vision|multimodal)|support image input|image(_url| input)? is (only|not) supported|not a multimodal|required for image input|unknown variant .image_url/i

/** The first rule that applies wins. Words come before statuses, which servers choose loosely. */
const rules: Rule[] = [
  {
    applies: (status, body) => status !== 429 && overflow.test(body),
    code: 'context_overflow',
    finding: 'cannot fit this conversation in its context window',
    remedy: 'Start a new conversation, or give the model a larger window on its server.',
  },
  {
    applies: (status, body) => status === 402 || noCredit.test(body) || quotaForGood.test(body),
    code: 'provider_rejected',
    finding: 'has run out of quota or credit',
    remedy: 'Add credit with the provider, or choose another model.',
  },
  {
    applies: (_status, body) => noTools.test(body),
    code: 'provider_rejected',
    finding: 'cannot use tools',
    remedy: "Switch off this provider's tools, or choose another model.",
    lacks: 'tools',
  },
  {
    applies: (_status, body) => noImages.test(body),
    code: 'provider_rejected',
    finding: 'cannot take images',
    remedy: "Switch off this provider's vision, or choose another model.",
    lacks: 'vision',
  },
  {
    applies: (status, body) =>
      status === 401 || /api[ _]key[ _](not valid|invalid)|invalid[ _]api[ _]key/i.test(body),
    code: 'provider_unauthorized',
    finding: 'wants a valid API key',
    remedy: 'Check the API key, and give it again.',
  },
  {
    applies: (status) => status === 403,
    code: 'provider_unauthorized',
    finding: 'denied access',
    remedy: 'Check that the API key is allowed to use this model.',
  },
  {
    applies: (status) => status === 404 || status === 405,
    code: 'provider_rejected',
    finding: 'does not know that model or address',
    remedy: "Check the model's name and the address.",
  },
  {
    applies: (status) => status === 429,
    code: 'provider_unavailable',
    finding: 'is limiting requests',
    remedy: 'Wait a little and try again.',
    passing: true,
  },
  {
    applies: (status = 0) => status === 408 || status >= 500,
    code: 'provider_unavailable',
    finding: 'failed or is overloaded',
    remedy: 'Try again later, or choose another model.',
    passing: true,
  },
]

const otherRefusal: Diagnosis = {
  code: 'provider_rejected',
  finding: 'refused the request',
  remedy: "Check the model's settings, or choose another model.",
}

export function diagnose(status: number | undefined, body: string): Diagnosis {
  const meant = status ?? impliedStatus(body)
  return rules.find((rule) => rule.applies(meant, body)) ?? otherRefusal
}

/** An error inside a 200 has no status of its own, but usually names one or its kind. */
function impliedStatus(body: string): number | undefined {
  const named = /"(?:code|status|status_code)":\s*"?([45]\d\d)\b/.exec(body)?.[1]
  if (named) return Number(named)

  if (/rate[ _]limit/i.test(body)) return 429
  if (/overloaded|"(server|api|timeout|internal)_error"|unavailable/i.test(body)) return 500
  return /authentication_error/.test(body) ? 401 : undefined
}

/** The prompt's length can follow the same words, and is the greater number. */
export function windowNamedIn(body: string): number | undefined {
  const named = [...body.matchAll(namedWindow)].map(([, digits = '']) => digits.replaceAll(',', ''))
  return named.length > 0 ? Math.min(...named.map(Number)) : undefined
}

export function isWebPage(body: string): boolean {
  return /^\s*</.test(body)
}

/** The sentence for people in an error body, whichever of the usual shapes it has. */
export function wordsOf(body: string): string {
  if (isWebPage(body)) return /<title[^>]*>([^<]*)/i.exec(body)?.[1] ?? ''
  return messageIn(jsonOrText(body)) ?? body
}

function messageIn(value: unknown): string | undefined {
  if (typeof value === 'string') return value
  if (Array.isArray(value)) return messageIn(value[0])
  if (!isObject(value)) return undefined

  const message =
    messageIn(value.error) ??
    messageIn(value.message) ??
    messageIn(value.detail) ??
    messageIn(value.choices)
  // OpenRouter says only "Provider returned error", and puts the cause here.
  const upstream = isObject(value.metadata) ? messageIn(value.metadata.raw) : undefined
  return message && upstream ? `${message}: ${upstream}` : message
}
