import { type Options, parseOptions } from '../options.ts'
import { doubt, type Model, print, printLines, printUnknown, type Step } from '../step.ts'
import { figure, isKnown, linesOf, rows, someOf } from '../text.ts'
import { everything, placesOf, type Reach, touch } from '../touches.ts'
import { inputsOf, touchOptionValues } from './filters.ts'
import { edited, grepEdit } from './line-edits.ts'
import { listUnder, someFileUnder } from './listings.ts'

/* Programs that list folders. What matters is how deep they go, and which links they follow. */

interface Walker {
  /** The options that take a value. */
  valued?: string
  /** The options with which it goes down. Without this, it always does. */
  recursive?: string
  /** The options with which it follows links on the way, and those with which it stops doing so. */
  follows?: string
  followsUnless?: string
  /** Whether it takes a link among its operands as the link itself. */
  keepsLink?: boolean
  maxDepth?: string
}

function reachOf(walker: Walker, options: Options): Reach {
  const followsLinks = walker.followsUnless
    ? !options.has(walker.followsUnless)
    : options.has(walker.follows ?? '')
  const limit = options.values(walker.maxDepth ?? '').at(-1) ?? ''
  const depth = /^\d+$/.test(limit) ? Number(limit) : Infinity

  return {
    depth: walker.recursive === undefined || options.has(walker.recursive) ? depth : 0,
    followsLinks,
    keepsLink:
      walker.keepsLink &&
      !followsLinks &&
      !options.has('H D dereference-args dereference-command-line'),
  }
}

function touchAll(step: Step, paths: string[], reach: Reach): void {
  for (const path of paths) if (path !== '-') touch(step, path, reach)
}

function walker(description: Walker, fallback = ['.']): Model {
  return (step, args) => {
    const options = parseOptions(args, description.valued)
    touchOptionValues(step, options, args)
    touchAll(
      step,
      options.operands.length > 0 ? options.operands : fallback,
      reachOf(description, options),
    )
    return printUnknown(step)
  }
}

/** A walker whose first operand is a pattern. */
function searcher(description: Walker): Model {
  return (step, args, name) => {
    const options = parseOptions(args, description.valued)
    const isGrep = description.recursive !== undefined
    const listsFiles = options.given.some((option) => option.name === 'files')
    const patternFiles =
      name === 'ag' ? [] : options.given.filter((option) => /^(f|file)$/.test(option.name))
    const hasPattern = listsFiles || patternFiles.length > 0 || options.has('e regexp')
    const paths = options.operands.slice(hasPattern ? 0 : 1)

    const reach = reachOf(description, options)
    if (
      isGrep &&
      (name === 'rgrep' ||
        options.values('d directories').some((action) => action.startsWith('rec')))
    )
      reach.depth = Infinity
    const roots = paths.length === 0 && reach.depth !== 0 ? ['.'] : paths

    touchOptionValues(step, options, [])
    for (const { value = '' } of patternFiles) touch(step, value)
    touchAll(step, roots, reach)

    // An option that the fence does not know may have taken a value, and left no path at all.
    const isAbsent = (path: string) =>
      placesOf(step, path).every((place) => !step.reading.disk.kindAt(place))
    if (options.given.some((option) => option.name.length > 1) && paths.every(isAbsent))
      touch(step, '.', reach)

    // A pattern that is not known could be an option, such as -R.
    const mayBeOption =
      !hasPattern && !args.includes('--') && !isKnown(options.operands[0]?.charAt(0) ?? '')
    const isFile = (path: string) =>
      placesOf(step, path).every((place) => step.reading.disk.kindAt(place) === 'file')
    if (mayBeOption && !roots.every(isFile)) doubt(step, 'may_walk')
    if (options.has('pre') && !options.has('pretty')) doubt(step, 'unknown_command')

    if (
      listsFiles ||
      options.has('l files-with-matches files-without-match') ||
      (isGrep && options.has('L'))
    ) {
      return print(step, someOf(roots.map((root) => someFileUnder(step, root))))
    }
    if (options.has('c count') && roots.length < 2) return printLines(step, [figure])

    const isWholeLines =
      isGrep &&
      reach.depth === 0 &&
      roots.length < 2 &&
      !options.has('o n b H only-matching line-number')
    if (!isWholeLines) return printUnknown(step)

    const passed = inputsOf(step, roots).map((input) =>
      edited(step, someOf(linesOf(input)), grepEdit(options)),
    )
    return print(step, someOf(passed.flatMap(linesOf)))
  }
}

const ls: Model = (step, args) => {
  const options = parseOptions(args, 'I ignore hide w width T tabsize')
  const roots = options.operands.length > 0 ? options.operands : ['.']
  const isShallow = options.has('d directory')
  const follows = options.has('L dereference')
  const isDetailed = options.has('l g o n F classify')

  const reach: Reach = {
    depth: isShallow ? 0 : options.has('R recursive') ? Infinity : 1,
    followsLinks: follows && options.has('R recursive'),
    keepsLink:
      (isShallow || isDetailed) &&
      !follows &&
      !options.has('H dereference-command-line-symlink-to-dir'),
  }
  touchAll(step, isShallow ? roots.map((root) => root.replace(/(?<=[^/])\/$/, '')) : roots, reach)

  if (!step.isCaptured) return undefined
  if (options.given.some(({ name }) => !/^([1aAdtrSUvX]|color)$/.test(name)))
    return printUnknown(step)
  if (isShallow) return print(step, someOf(roots))

  const shown = roots.flatMap((root) => {
    const inside = listUnder(
      step,
      root,
      reach,
      ({ name, level }) => level > 0 && (options.has('a A') || !name.startsWith('.')),
    )
    return inside.length > 0 ? inside.map((path) => path.slice(path.lastIndexOf('/') + 1)) : [root]
  })
  return print(step, someOf(options.has('a') ? ['.', '..', ...shown] : shown))
}

/** Without `-r` it still compares the files that lie directly in two folders. */
const diff: Model = (step, args) => {
  const options = parseOptions(args, 'x exclude X I U C W F L label from-file to-file')
  const paths = [...options.operands, ...options.values('from-file to-file X')]
  const isRecursive = options.has('r recursive')
  touchAll(step, paths, {
    depth: isRecursive ? Infinity : 1,
    followsLinks: isRecursive && !options.has('no-dereference'),
  })
  return printUnknown(step)
}

/** `rm`, and the programs that change who may enter. */
function changer(description: Walker): Model {
  return (step, args) => {
    const options = parseOptions(args, description.valued)
    touchOptionValues(step, options, args)
    const isOpening = options.operands.some((mode) => /^([ugoa]*\+[rwxX]+|7[0-7]{2})$/.test(mode))

    for (const path of options.operands) {
      const places = touch(step, path, reachOf(description, options))
      if (!isOpening) places.forEach(step.reading.disk.disturb)
    }
    return undefined
  }
}

const fd: Model = (step, args) => {
  const command = args.findIndex((arg) => /^(-[xX]|--exec(-batch)?)$/.test(arg))
  const options = parseOptions(
    command < 0 ? args : args.slice(0, command),
    'e extension t type E exclude d max-depth search-path base-directory',
  )
  const paths = [...options.operands.slice(1), ...options.values('search-path base-directory')]

  touchAll(
    step,
    paths.length > 0 ? paths : ['.'],
    reachOf({ follows: 'L follow', maxDepth: 'd max-depth' }, options),
  )
  if (command >= 0) doubt(step, 'unknown_command')
  return printUnknown(step)
}

const locate: Model = (step) => {
  touch(step, '/', everything)
  return undefined
}

const context = 'e regexp f file m max-count A B C after-context before-context context'
const grep = searcher({
  valued: `${context} d directories D include exclude exclude-dir exclude-from label`,
  recursive: 'r R recursive dereference-recursive',
  follows: 'R S dereference-recursive',
})
const ripgrep = searcher({
  valued: `${context} g glob iglob t type T type-not r replace j M E d max-depth sort pre`,
  follows: 'L follow',
  maxDepth: 'd max-depth',
})

export const walkers: [string, Model][] = [
  ...rows('grep egrep fgrep rgrep zgrep', grep),
  ['rg', ripgrep],
  ...rows('ag ack', searcher({ valued: 'A B C G m', follows: 'f follow' })),
  ...rows('ls dir vdir', ls),
  ...rows('fd fdfind', fd),
  ...rows('locate plocate mlocate mdfind updatedb', locate),
  ['diff', diff],
  [
    'du',
    walker({
      valued: 'd max-depth B t exclude files0-from',
      follows: 'L dereference',
      keepsLink: true,
    }),
  ],
  ['tree', walker({ valued: 'L P I o', follows: 'l', maxDepth: 'L' })],
  [
    'zip',
    walker({ valued: 'x i P', recursive: 'r R recurse-paths', followsUnless: 'y symlinks' }, []),
  ],
  ...rows('7z 7za 7zz jar', walker({ followsUnless: 'snl' })),
  ...rows(
    'gzip gunzip bzip2 bunzip2 xz unxz zstd',
    walker({ valued: 'S', recursive: 'r recursive' }, []),
  ),
  ...rows('rm rmdir unlink', changer({ recursive: 'r R recursive', keepsLink: true })),
  ...rows(
    'chmod chown chgrp setfacl chattr',
    changer({ valued: 'reference', recursive: 'R recursive', follows: 'L' }),
  ),
]
