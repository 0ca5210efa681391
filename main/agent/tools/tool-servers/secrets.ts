import { stripVTControlCharacters } from 'node:util'
import { excerpt } from '../../../base/text.ts'
import { hideKeyInComplaint, isPlaceholder, spellingsOf } from '../../../models/index.ts'
import type { Secrets } from './definition.ts'
import { serverLimits } from './limits.ts'

export const secretName = /key|token|secret|passw|pwd|auth|credential|cookie/i

/** These follow the cause of a crash, and would leave no room for it. */
const stackFrame = /^[ \t]+at .*$\n?/gm

/** Takes a server's secrets out of what it says. */
export interface Censor {
  text(said: string): string
  /** On one line, and short. It also hides a secret that is quoted only in part. */
  complaint(said: string, keep?: 'start' | 'end'): string
}

/** Settings such as "true", "8080" or a path travel in `env` too. Hiding those would spoil results. */
export function isSecret(name: string, value: string): boolean {
  if (secretName.test(name)) return value.length >= 4 && !/^(true|false|none)$/i.test(value)
  return !isPlaceholder(value) && !/^(\/|~|\$\{workspaceFolder\})/.test(value)
}

export function censorFor(secrets: Secrets): Censor {
  const hidden = Object.entries(secrets)
    .filter(([name, value]) => isSecret(name, value))
    .flatMap(([, value]) => [value, ...innerSecretsOf(value)])
    .sort((one, other) => other.length - one.length)
  const spellings = hidden.flatMap((value) => spellingsOf(value.toWellFormed()))
  const text = (said: string) =>
    spellings.reduce((rest, spelling) => rest.replaceAll(spelling, '[key hidden]'), said)

  return {
    text,
    complaint(said, keep = 'start') {
      const most = serverLimits.complaintCharacters
      const plain = text(stripVTControlCharacters(said)).replace(stackFrame, '').trim()
      const kept = keep === 'end' && plain.length > most ? `…${plain.slice(1 - most)}` : plain
      const short = excerpt(kept, most).toWellFormed()
      return hidden.reduce((rest, value) => hideKeyInComplaint(rest, value.toWellFormed()), short)
    },
  }
}

/** The token after "Bearer", and the password in an address. */
function innerSecretsOf(value: string): string[] {
  return [/^\w+ (\S{4,})$/, /:\/\/[^\s/:@]*:([^\s/]{4,})@/].flatMap(
    (pattern) => pattern.exec(value)?.[1] ?? [],
  )
}
