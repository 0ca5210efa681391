import { knownKey } from '../../../../models/index.ts'
import { type Definition, mapTexts, mapValues, type Secrets } from '../definition.ts'
import { isSecret, secretName } from '../secrets.ts'

/** A definition that can be stored and shown, and what was taken out of it. */
export interface Sealed {
  definition: Definition
  secrets: Secrets
}

/** Keeps a secret, and gives the `${NAME}` that stands for it. */
type Lift = (name: string, value: string) => string

const mark = /\$\{([\w.-]+)\}/g

/** Some services put the key in the path of the address. */
const randomSegment = /(?<=\/)(?=[a-z_=-]*\d)[\w=-]{24,}(?=[/?]|$)/gi

/**
 * Puts `${NAME}` in the place of every value of `env` and `headers`, of the values that a person
 * gave, and of what looks like a key in an argument or an address.
 */
export function seal(definition: Definition, given: Secrets): Sealed {
  const secrets = new Map<string, string>()

  const lift: Lift = (wanted, value) => {
    if (value === '') return value

    const base = wanted.replace(/^-+(?=.)/, '').replace(/[^\w.-]/g, '_')
    let name = base
    for (let count = 2; (secrets.get(name) ?? value) !== value; count++) name = `${base}_${count}`
    secrets.set(name, value)
    return `\${${name}}`
  }
  const liftAll = (record: Secrets) => mapValues(record, (value, name) => lift(name, value))
  const liftPart: Lift = (name, value) => (value.includes('${') ? value : lift(name, value))

  function sealed(): Definition {
    if (definition.type !== 'stdio') {
      const headers = liftAll(definition.headers)
      const { origin } = new URL(definition.url)
      const rest = liftKeys(definition.url.slice(origin.length), given, liftPart)
      const url = origin + rest.replace(randomSegment, (segment) => liftPart('key', segment))
      return { ...definition, url, headers }
    }

    const env = liftAll(definition.env)
    const known = { ...given, ...definition.env }
    const args = definition.args.map((each, at, all) =>
      liftLabelled(liftKeys(each, known, liftPart), all[at - 1] ?? '', liftPart),
    )
    return { ...definition, args, env }
  }

  return { definition: sealed(), secrets: Object.fromEntries(secrets) }
}

export function unseal({ definition, secrets }: Sealed): Definition {
  const values = new Map(Object.entries(secrets))
  return mapTexts(definition, (text) =>
    text.replace(mark, (whole, name: string) => values.get(name) ?? whole),
  )
}

function liftKeys(text: string, known: Secrets, lift: Lift): string {
  let rest = text
  for (const [name, value] of Object.entries(known)) {
    if (!isSecret(name, value)) continue
    rest = outsideMarks(rest, (part) => part.replaceAll(value, () => lift(name, value)))
  }

  rest = rest
    .replace(/(?<=:\/\/[^\s/:@]*:)[^\s/]+(?=@)/, (password) => lift('password', password))
    .replace(/(?<=[?&])([\w.-]+)=([^&#\s]+)/g, (_, name: string, value: string) => {
      return `${name}=${lift(name, value)}`
    })
  return outsideMarks(rest, (part) =>
    part.replace(new RegExp(knownKey, 'g'), (key, before: string) => {
      return before + lift('key', key.slice(before.length))
    }),
  )
}

/** As in `--api-key=…`, `Authorization: …`, and the argument after `--token`. */
function liftLabelled(argument: string, before: string, lift: Lift): string {
  const [, label = '', name = '', value = ''] =
    /^(([\w-]+)(?:=|: ?))(?!\/\/)(.+)$/.exec(argument) ?? []
  if (secretName.test(name)) return label + lift(name, value)

  const followsFlag = /^--?[\w-]+$/.test(before) && secretName.test(before)
  return followsFlag && !/^[-/~]/.test(argument) ? lift(before, argument) : argument
}

function outsideMarks(text: string, change: (part: string) => string): string {
  return text
    .split(/(\$\{[\w.-]+\})/)
    .map((part, at) => (at % 2 === 0 ? change(part) : part))
    .join('')
}
