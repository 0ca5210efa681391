import { posix } from 'node:path'
import { pwd } from '../builtins/folders.ts'
import { test } from '../builtins/tests.ts'
import { mention, refuseNoteIds, scanText } from '../mentions.ts'
import type { State } from '../state.ts'
import { deeper, doubt, type Model, type Step, tryCode } from '../step.ts'
import { isExact, isKnown, names, rows } from '../text.ts'
import { everything, placesOf, touch } from '../touches.ts'
import { treatmentBy } from '../trace.ts'
import { copies } from './copies.ts'
import { croft, refuseOtherEntrance } from './croft.ts'
import { filters } from './filters.ts'
import { find } from './find.ts'
import { anyProgram, others } from './others.ts'
import { printers } from './printers.ts'
import { shell, shellNames } from './shells.ts'
import { walkers } from './walkers.ts'
import { wrappers } from './wrappers.ts'

/** These hand their arguments on, or may be given an id. */
const carriers = new Map<string, Model>([...wrappers, ...rows(shellNames, shell), ['croft', croft]])

const models = new Map<string, Model>([
  ...carriers,
  ...printers,
  ...filters,
  ...walkers,
  ...copies,
  ...others,
  ...rows('test [', test),
  ['find', find],
  ['pwd', (step, args) => pwd(step, args, 'program')],
])

const systemFolder = /^(\/usr(\/local)?|\/opt\/homebrew)?\/s?bin$/

/** Reads the start of a program, which is never a builtin or a function. */
export function invoke(step: Step, [path = '', ...args]: string[]): State[] {
  step.reading.spend(10 + 5 * args.length)
  if (!isExact(path)) doubt(step, 'unknown_command')
  takeEnvironment(step)

  const place = step.choose(path.includes('/') ? programPlaces(step, path) : onOwnPath(step, path))
  step.reading.trace.command([path, ...args])
  if (place !== undefined) step.reading.trace.command([place, ...args])
  const script = place === undefined ? undefined : scriptCommand(step, place)
  if (script)
    return invoke(deeper(step), [...script, path.includes('/') ? path : (place ?? path), ...args])

  const name = nameOf(path, place)
  if (!carriers.has(name)) refuseNoteIds([path, ...args])

  // A file of the agent's own may bear a known name and be something else.
  const model = models.get(name)
  const isTrusted = place === undefined || systemFolder.test(posix.dirname(place))
  const isOpaque = !model || others.some(([other]) => other === name)
  if (carriers.has(name) && model)
    return model({ ...step, treatment: undefined }, args, name) ?? [step.state]
  if (!isOpaque && !isTrusted) anyProgram({ ...step, treatment: 'unknown' }, args, name)

  const treatment = isOpaque ? 'unknown' : treatmentBy(name, args)
  return (model ?? anyProgram)({ ...step, treatment }, args, name) ?? [step.state]
}

/** Where the line has changed `PATH`, a name may be a file in one of its folders, or none. */
function onOwnPath(step: Step, name: string): (string | undefined)[] {
  const { disk, environment } = step.reading
  const values = step.state.variables.get('PATH')
  if (values === environment.get('PATH')) return []

  const folders = (values?.[0] ?? '').split(':').filter((folder) => !systemFolder.test(folder))
  const places = folders.flatMap((folder) => placesOf(step, `${folder || '.'}/${name}`))
  return [
    undefined,
    ...places.filter((place) => !disk.refusalAt(place) && disk.kindAt(place) === 'file'),
  ]
}

function programPlaces(step: Step, path: string): string[] {
  refuseOtherEntrance(path)
  mention(step, path, true)
  if (!isKnown(path)) touch(step, path)
  return placesOf(step, path)
}

/** The name of its model: that of what a link leads to, if it has one, and without a version. */
function nameOf(path: string, place: string | undefined): string {
  const bare = (file: string) =>
    posix.basename(file).replace(/^(python|pypy|perl|ruby|php|lua)[\d.]+$/, '$1')
  const isLinked = place !== undefined && !systemFolder.test(posix.dirname(path))
  return isLinked && models.has(bare(place)) ? bare(place) : bare(path)
}

/** What runs a file, if it is a script that can be read. */
function scriptCommand(step: Step, place: string): string[] | undefined {
  const { disk } = step.reading
  const { text } = step.choose(disk.read(place)) ?? { text: '' }

  if (!isKnown(text.charAt(0)) || text.includes('\0')) {
    if (disk.kindAt(place) && !disk.inspect(place)) doubt(step, 'unknown_command')
    return undefined
  }
  const words = names(/^#!(.*)/.exec(text)?.[1] ?? 'bash')
  return words[0]?.startsWith('/') || words.length === 1
    ? [posix.basename(words[0] ?? ''), ...words.slice(1)]
    : undefined
}

/** A program may open any path in the variables that the line gave it, and run some as commands. */
function takeEnvironment(step: Step): void {
  const { state, reading } = step

  for (const [name, values] of state.variables) {
    if (
      values === reading.environment.get(name) ||
      !state.marks.has(`export:${name}`) ||
      name.endsWith('PWD')
    )
      continue

    for (const value of values) {
      refuseNoteIds([value])
      scanText(step, value)
      if (/DIR|PATH|HOME|FILE|TREE/.test(name)) mention(step, value)
      if (/^GIT_(DIR|WORK_TREE)$/.test(name)) touch(step, value, everything)
      if (/PAGER$|EDITOR$|_COMMAND$|^(VISUAL|LESSOPEN|GIT_EXTERNAL_DIFF)$/.test(name))
        tryCode(step, value)
      if (/^(TAR_OPTIONS|GREP_OPTIONS|RIPGREP_CONFIG_PATH|ZIPOPT)$/.test(name))
        doubt(step, 'may_walk')
    }
  }
}
