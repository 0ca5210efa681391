const secretName =
  /(authorization|cookie|token|apikey|secret|password|passwd|signature)$|(^|[-_])(key|auth)$/i

/** Hiding a shorter text would garble a log, and keep nothing from anyone. */
const shortestSecret = 6

/** The values whose names say that they are credentials, with and without a scheme such as Bearer. */
export function secretsAmong(entries: Iterable<[string, unknown]>): string[] {
  const secrets = [...entries].flatMap(([name, value]): string[] => {
    if (typeof value === 'object' && value !== null) return secretsAmong(Object.entries(value))
    if (typeof value !== 'string' || !secretName.test(name)) return []
    return [value.trim(), value.trim().replace(/^\w+ +/, '')]
  })
  return [...new Set(secrets)].filter(({ length }) => length >= shortestSecret)
}
