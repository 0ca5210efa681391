import { CroftError } from '../../contract/index.ts'

/** All that is taken over from Croft's own environment. */
const harmless = new RegExp(
  `^(${[
    'LANG|LANGUAGE|LC_[A-Z]+|TZ|TERM|COLORTERM|NO_COLOR|USER|LOGNAME|SHELL|JAVA_HOME',
    'SSL_CERT_FILE|SSL_CERT_DIR|NODE_EXTRA_CA_CERTS|CURL_CA_BUNDLE|REQUESTS_CA_BUNDLE',
    // Windows starts next to nothing without these.
    'SystemRoot|SYSTEMROOT|ComSpec|PATHEXT|TEMP|TMP',
  ].join('|')})$`,
)

export function scrubbedEnvironment(): Record<string, string> {
  const kept = Object.keys(process.env).filter((name) => harmless.test(name))
  return Object.fromEntries(kept.map((name) => [name, process.env[name] ?? '']))
}

/** Programs reach loopback directly, as it is the agent's own, unless a whole host was granted. */
export function proxyEnvironment(port: number, privateHosts: string[]): Record<string, string> {
  const proxy = `http://127.0.0.1:${port}`
  const direct = ['localhost', '127.0.0.1', '::1'].filter(
    (host) => !privateHosts.includes(host) && !privateHosts.includes(`[${host}]`),
  )
  const settings = { http_proxy: proxy, https_proxy: proxy, no_proxy: direct.join(',') }
  const shouted = Object.entries(settings).map(
    ([name, value]) => [name.toUpperCase(), value] as const,
  )
  return { ...settings, ...Object.fromEntries(shouted), NODE_USE_ENV_PROXY: '1' }
}

const loadsFiles =
  /^(LD_|DYLD_|BASH_|LC_|(LANG|LANGUAGE|NLSPATH|GCONV_PATH|LOCPATH|GLIBC_TUNABLES|ENV|SHELLOPTS|PS4)$)/

/** An active variable makes a program load code or a locale, so it is set only once the wall is up. */
export function sortVariables(all: Record<string, string>): Record<'inert' | 'active', typeof all> {
  const those = (isActive: boolean) =>
    Object.fromEntries(Object.entries(all).filter(([name]) => loadsFiles.test(name) === isActive))
  return { inert: those(false), active: those(true) }
}

export function requireStartable(command: string[], environment: Record<string, string>): void {
  if (!command[0]) throw new CroftError('invalid_input', 'No program is named.')
  if ([...command, ...Object.entries(environment).flat()].some((word) => word.includes('\0'))) {
    throw new CroftError('invalid_input', 'An argument or a variable cannot hold a NUL character.')
  }
}
