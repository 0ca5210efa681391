import { knownKey } from '../../../../models/index.ts'
import { type Definition, mapTexts, mapValues, type Secrets } from '../definition.ts'
import { isSecret, secretName } from '../secrets.ts'

/** A definition that can be stored and shown, and what was taken out of it. */
export interface Sealed {
  definition: Definition
  secrets: Secrets
}

/**
 * Puts `${NAME}` in the place of every value of `env` and `headers`, of the values that a person
 * gave, and of what looks like a key in an argument or an address.
 */
export function seal(definition: Definition, given: Secrets): Sealed {
  const secrets = new Map<string, string>()

  function lift(wanted: string, value: string): string {
    if (value === '' || (value.includes('${') && [...secrets.keys()].some(isIn(value))))
      return value

    const base = wanted.replace(/^-+/, '').replace(/[^\w.-]/g, '_')
    let name = base
    for (let count = 2; (secrets.get(name) ?? value) !== value; count++) name = `${base}_${count}`
    secrets.set(name, value)
    return markOf(name)
  }

  const liftAll = (record: Secrets) => mapValues(record, (value, name) => lift(name, value))

  function liftKeys(text: string, known: Secrets): string {
    const withoutKnown = Object.entries(known)
      .filter(([name, value]) => isSecret(name, value))
      .reduce((rest, [name, value]) => rest.replaceAll(value, () => lift(name, value)), text)

    return withoutKnown
      .replace(/(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)/, (password) => lift('password', password))
      .replace(/(?<=[?&])([\w.-]+)=([^&#\s]+)/g, (_, name: string, value: string) => {
        return `${name}=${lift(name, value)}`
      })
      .replace(new RegExp(knownKey, 'g'), (key, before: string) => {
        return before + lift('key', key.slice(before.length))
      })
  }

  function liftArgument(argument: string, before: string, known: Secrets): string {
    const rest = liftKeys(argument, known)
    const [, label = '', name = '', value = ''] =
      /^(([\w-]+)(?:=|: ?))(?!\/\/)(.+)$/.exec(rest) ?? []
    if (secretName.test(name)) return label + lift(name, value)

    const followsFlag = /^--?[\w-]+$/.test(before) && secretName.test(before)
    return followsFlag && !/^[-/~]/.test(rest) ? lift(before, rest) : rest
  }

  function sealed(): Definition {
    if (definition.type !== 'stdio') {
      const headers = liftAll(definition.headers)
      const { origin } = new URL(definition.url)
      const url = origin + liftKeys(definition.url.slice(origin.length), given)
      return { ...definition, url, headers }
    }

    const env = liftAll(definition.env)
    const known = { ...given, ...definition.env }
    const args = definition.args.map((each, at, all) =>
      liftArgument(each, all[at - 1] ?? '', known),
    )
    return { ...definition, args, env }
  }

  return { definition: sealed(), secrets: Object.fromEntries(secrets) }
}

export function unseal({ definition, secrets }: Sealed): Definition {
  const values = new Map(Object.entries(secrets))
  return mapTexts(definition, (text) =>
    text.replace(/\$\{([\w.-]+)\}/g, (whole, name: string) => values.get(name) ?? whole),
  )
}

const markOf = (name: string) => `\${${name}}`
const isIn = (text: string) => (name: string) => text.includes(markOf(name))
