import { isDeepStrictEqual } from 'node:util'
import { argumentLine, excerpt } from '../../../base/text.ts'
import {
  type Check,
  checkDefaults,
  type CheckSpec,
  claimLimits,
  CroftError,
  type Json,
  type SubjectKind,
} from '../../../contract/index.ts'
import {
  asText,
  type Catalogue,
  type Closure,
  type Expression,
  parseTemplate,
} from '../../workflows/index.ts'
import { objectionToAgentsCheck } from './sealed-graders.ts'

/** A valid check with its defaults filled in. */
export type SettledSpec = CheckSpec & Pick<Check, 'policy' | 'runWhen'>

export interface Setting {
  catalogue: Catalogue
  /** The kinds of subject that it will look at. */
  kinds: SubjectKind[]
  isAgents: boolean
}

const summaryCharacters = 120
const needsSteps = ['if', 'loop', 'foreach']
const ofARun = ['input', 'output', 'error', 'state', 'artifacts']

const subjectFields: Record<SubjectKind, Partial<Record<Check['runWhen'], string[]>>> = {
  workflow: { run: ofARun, publish: ['name', 'yaml'] },
  step: { run: ofARun, publish: ['name', 'source'] },
  project: { run: ['name', 'path'] },
}

/** Throws where the check is broken, or is not for an agent to write. */
export function settleSpec(spec: CheckSpec, { catalogue, kinds, isAgents }: Setting): SettledSpec {
  const closure = closureOf(spec, catalogue)
  for (const kind of kinds) requireFit(spec, kind)
  if (spec.runWhen === 'publish' && spec.policy === 'manual')
    throw broken('A manual check looks at runs, so at a publish it would never fire.')

  const objection = isAgents && closure ? objectionToAgentsCheck(closure) : undefined
  if (objection !== undefined) throw new CroftError('forbidden', objection)

  return withDefaults(spec, closure?.reachesModel ?? true)
}

/** Throws where the check reads what that kind of subject never shows. */
export function requireFit({ config = {}, runWhen = 'run' }: CheckSpec, kind: SubjectKind): void {
  const fields = subjectFields[kind][runWhen]
  if (!fields) throw broken(`A ${kind} is never published, so that check would never run.`)

  for (const { text, paths } of expressionsIn(config)) {
    const read = paths.flatMap(([name, field]) => (name === 'subject' ? (field ?? []) : []))
    const missing = read.filter((field) => !fields.includes(String(field)))
    const hasFallback = text.includes('??') && missing.length < read.length
    if (missing.length === 0 || hasFallback) continue

    throw broken(
      `The check reads subject.${excerpt(String(missing[0]), 40)}, which it will never be given.`,
      `Here subject has: ${fields.join(', ')}.`,
    )
  }
}

/** Whether two checks do the same, however often they fire and whatever a step's is called. */
export function isSameInstrument(one: CheckSpec, other: CheckSpec): boolean {
  const essence = ({ type, config = {}, description, runWhen = 'run' }: CheckSpec) =>
    asStored(type === undefined ? [description, runWhen] : [type, config, runWhen])
  return isDeepStrictEqual(essence(one), essence(other))
}

export function isSameSpec(one: SettledSpec, other: SettledSpec): boolean {
  return isDeepStrictEqual(asStored(one), asStored(other))
}

export function summaryOf({ type, config = {}, description }: CheckSpec): string {
  const gist = config.command ?? config.url ?? config.workflow ?? config.prompt ?? ''
  const line = Array.isArray(gist) ? argumentLine(gist.map(asText)) : asText(gist)
  return excerpt(description ?? `${type ?? ''} ${line}`, summaryCharacters)
}

/** Undefined for an external check. */
function closureOf(spec: CheckSpec, catalogue: Catalogue): Closure | undefined {
  const { type, config = {}, description } = spec
  if (type === undefined) {
    if (spec.config !== undefined) throw broken('A check with a config needs a type.')
    if (description !== undefined) return undefined
    throw broken('A check needs a type, or a description for a person to answer.')
  }

  if (needsSteps.includes(type)) {
    throw broken(`A check cannot be a step of the type ${type}.`, 'Put it in a subflow.')
  }
  if (JSON.stringify(config).length > claimLimits.configCharacters) {
    const limit = claimLimits.configCharacters.toLocaleString('en')
    throw new CroftError('too_large', `A check's config may have at most ${limit} characters.`)
  }
  return catalogue.closureOf([catalogue.loneStep(type, config, ['subject'])])
}

/** A check is dear if it takes a person's time or can reach a model. */
function withDefaults(spec: CheckSpec, isDear: boolean): SettledSpec {
  const { sampleRate, freshnessDays, runWhen = 'run' } = spec
  const usual = isDear || freshnessDays !== undefined ? 'on_change' : 'always'
  const policy = spec.policy ?? (sampleRate === undefined ? usual : 'sample')

  if (sampleRate !== undefined && policy !== 'sample')
    throw broken('sampleRate goes only with the policy sample.')
  if (freshnessDays !== undefined && policy !== 'on_change')
    throw broken('freshnessDays goes only with the policy on_change.')

  return {
    ...spec,
    ...(spec.type !== undefined && { config: spec.config ?? {} }),
    policy,
    runWhen,
    ...(policy === 'sample' && { sampleRate: sampleRate ?? checkDefaults.sampleRate }),
    ...(policy === 'on_change' && { freshnessDays: freshnessDays ?? checkDefaults.freshnessDays }),
  }
}

export function expressionsIn(value: Json): Expression[] {
  if (typeof value === 'string')
    return parseTemplate(value).filter((part) => typeof part !== 'string')
  if (value === null || typeof value !== 'object') return []
  return Object.values(value).flatMap(expressionsIn)
}

function asStored(value: unknown): unknown {
  return JSON.parse(JSON.stringify(value))
}

function broken(message: string, remedy?: string): CroftError {
  return new CroftError('invalid_input', message, { remedy })
}
