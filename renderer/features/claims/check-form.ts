import { isCollection, parseDocument, stringify, visit } from 'yaml'
import {
  type Check,
  type CheckPolicy,
  type CheckSpec,
  CroftError,
} from '../../../main/contract/index.ts'
import { joinCommand, splitCommand } from './command-line.ts'
import { percentOf } from './wording.ts'

/** A check as it is typed. Each kind has its own fields, so that trying another loses nothing. */
export interface CheckForm {
  kind: 'command' | 'question' | 'step'
  command: string
  question: string
  type: string
  config: string
  /** What a check that Croft runs is called. */
  label: string
  runWhen: Check['runWhen']
  /** `usual` leaves the choice to the runtime, which knows whether the check can reach a model. */
  policy: CheckPolicy | 'usual'
  samplePercent: string
  freshnessDays: string
}

export const emptyCheck: CheckForm = {
  kind: 'command',
  command: '',
  question: '',
  type: '',
  config: '',
  label: '',
  runWhen: 'run',
  policy: 'usual',
  samplePercent: '10',
  freshnessDays: '',
}

export function formOf(check: Check): CheckForm {
  const { type, config, description = '', runWhen, policy, sampleRate, freshnessDays } = check
  const form = {
    ...emptyCheck,
    runWhen,
    policy,
    ...(sampleRate !== undefined && { samplePercent: String(percentOf(sampleRate)) }),
    freshnessDays: String(freshnessDays ?? ''),
  }
  if (type === undefined) return { ...form, kind: 'question', question: description }

  const command = type === 'exec' ? commandIn(config) : null
  return {
    ...form,
    kind: command === null ? 'step' : 'command',
    command: command ?? '',
    type,
    config: config ? stringify(config, { lineWidth: 0 }) : '',
    label: description,
  }
}

/** Null where the config holds more than a command line can show. */
function commandIn({ command, ...rest }: CheckSpec['config'] = {}): string | null {
  if (Object.keys(rest).length > 0 || !Array.isArray(command)) return null
  return command.every((word) => typeof word === 'string') ? joinCommand(command) : null
}

export function specOf(form: CheckForm): CheckSpec {
  const { runWhen, policy, samplePercent, freshnessDays } = form

  return {
    ...instrumentOf(form),
    runWhen,
    ...(policy !== 'usual' && { policy }),
    ...(policy === 'sample' && { sampleRate: Number(samplePercent) / 100 }),
    ...(policy === 'on_change' && freshnessDays !== '' && { freshnessDays: Number(freshnessDays) }),
  }
}

function instrumentOf({ kind, command, question, type, config, label }: CheckForm): CheckSpec {
  if (kind === 'question') return { description: question }

  const named = label.trim() === '' ? {} : { description: label }
  return kind === 'command'
    ? { ...named, type: 'exec', config: { command: splitCommand(command) } }
    : { ...named, type, config: parseConfig(config) }
}

function parseConfig(text: string): CheckSpec['config'] {
  const document = parseDocument(text)
  const [fault] = document.errors
  if (fault) throw badConfig(`is not YAML: ${fault.message.split(':\n')[0]}.`)

  visit(document, {
    Alias() {
      throw badConfig('cannot use aliases.')
    },
    // YAML reads a bare {{ template }} as a map whose key is a map.
    Pair(_, { key }) {
      if (isCollection(key)) throw badConfig('needs quotes around a value that starts with {{.')
    },
  })

  const config: unknown = document.toJS() ?? {}
  if (typeof config !== 'object' || Array.isArray(config))
    throw badConfig('must be names with values, such as "url: https://example.org".')
  return config as CheckSpec['config']
}

function badConfig(fault: string): CroftError {
  return new CroftError('invalid_input', `The config ${fault}`)
}
