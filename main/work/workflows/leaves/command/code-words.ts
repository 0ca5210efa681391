import { basename } from 'node:path'

/** One word of a command, with its templates filled in. */
export interface Word {
  text: string
  hasTemplate: boolean
}

/** Where a command takes text that it will run as code. */
export interface Code {
  program: string
  /** It is a POSIX shell that inherits the step's variables. */
  isShell: boolean
  /** The positions of the words that are code. */
  words: number[]
  readsStdin: boolean
}

type Found = Pick<Code, 'words' | 'readsStdin'>
/** Reads the words from `first` on, which follow the program's name. */
type Reader = (words: Word[], first: number) => Found

const nothing: Found = { words: [], readsStdin: false }
const onStdin: Found = { words: [], readsStdin: true }
const stdinNames = ['-', '/dev/stdin']

const named = (names: string) => new RegExp(`^(${names})(\\.exe)?$`)
const shells = named('r?bash|sh|dash|ash|[mo]?ksh(93)?|zsh|yash|posh')
const wrappers = named(
  'env|timeout|nice|ionice|nohup|setsid|stdbuf|time|chrt|taskset|busybox|command|builtin|exec|' +
    'xargs|sudo|doas',
)
const dropsVariables = named('sudo|doas|docker|podman|kubectl|ssh|-i|-|--ignore-environment')

const readShell: Reader = (words, first) => {
  let [hasScript, readsStdin, at] = [false, false, first]
  for (let word = words[at]; word; word = words[at]) {
    const { text, hasTemplate } = word
    if (!/^[-+]/.test(text) || (hasScript && hasTemplate)) break
    at += 1
    if (text === '--' || text === '-') break

    if (/^--(rcfile|init-file)$/.test(text)) at += 1
    if (text.startsWith('--')) continue
    hasScript ||= text.includes('c')
    readsStdin ||= text.includes('s')
    at += text.replace(/[^oO]/g, '').length
  }

  if (hasScript) return { words: [at], readsStdin: false }
  return readsStdin || stdinNames.includes(words[at]?.text ?? '-') ? onStdin : nothing
}

/** Code follows one of these options, in the same word or the next. Its options end with its file. */
function afterOption(options: string): Reader {
  const option = new RegExp(`^(?:${options})(.*)$`, 's')

  return (words, first) => {
    const found: number[] = []
    for (let at = first; at < words.length; at++) {
      const text = words[at]?.text ?? ''
      const attached = option.exec(text)?.[1]
      const mayBeValue = words[at - 1]?.text.startsWith('-') && !/\.(py|rb|pl|php)$/.test(text)

      if (attached !== undefined) found.push(attached === '' ? ++at : at)
      else if (stdinNames.includes(text)) break
      else if (text === '-m' || text === '--' || !(text.startsWith('-') || mayBeValue))
        return { words: found, readsStdin: false }
    }
    return { words: found, readsStdin: found.length === 0 }
  }
}

/** Code is the first operand, unless an option gives it or names its file. */
function firstOperand(takesValue: RegExp): Reader {
  return (words, first) => {
    const found: number[] = []
    let [operand, isInFile] = [-1, false]
    for (let at = first; at < words.length; at++) {
      const text = words[at]?.text ?? ''
      isInFile ||= /^(-[nE]*f|--file)/.test(text)

      if (/^(-[nrEsz]*e|--expression|--source)$/.test(text)) found.push(++at)
      else if (/^(-e|--expression=|--source=)/.test(text)) found.push(at)
      else if (takesValue.test(text)) at += 1
      else if (operand === -1 && !text.startsWith('-')) operand = at
    }
    return { words: found.length > 0 || isInFile ? found : [operand], readsStdin: false }
  }
}

const allTheRest: Reader = (words, first) => ({
  words: [...words.keys()].slice(first),
  readsStdin: false,
})

/** These are told by an option too, so they are known behind any program, such as `uv run`. */
const byOption: [RegExp, Reader][] = [
  [shells, readShell],
  [named('node|nodejs|bun|tsx|ts-node'), afterOption('--eval|--print|-pe|-[ep]')],
  [named('deno'), afterOption('eval$')],
  [named('(python|pypy)[\\d.]*|py'), afterOption('-[bBdEiIOqsSuvx]*c')],
  [named('(perl|ruby)[\\d.]*'), afterOption('-[\\dalnpstwW]*[eE]')],
  [named('php[\\d.]*'), afterOption('-[rBRE]')],
  [named('lua[\\d.]*|luajit|Rscript|R|julia|osascript'), afterOption('--eval|-e')],
  [named('fish|t?csh|nu'), afterOption('--command|-[il]*c')],
  [named('pwsh|powershell'), afterOption('-[cC]ommand|-c')],
]

/** These are ordinary words too, so they count only where a program is named. */
const byPlace: [RegExp, Reader][] = [
  [named('[gmn]?awk'), firstOperand(/^-[Fv]$/)],
  [named('g?sed'), firstOperand(/^-l$/)],
  [named('eval|trap|alias|ssh|watch|parallel|cmd'), allTheRest],
  [named('su|runuser|script|flock|npx'), behindAny(/^(-[a-z]*c|--command|--call)$/)],
]

function behindAny(option: RegExp): Reader {
  return (words, first) => ({
    words: [...words.keys()].filter((at) => at > first && option.test(words[at - 1]?.text ?? '')),
    readsStdin: false,
  })
}

export function codeIn(words: Word[]): Code | undefined {
  const names = words.map(({ text }) => basename(text))
  const isWrapped = wrappers.test(names[0] ?? '')

  for (const [at, name] of names.entries()) {
    const isProgram = at === 0 || isWrapped
    if (!isProgram && words[at]?.hasTemplate) continue

    const splits =
      names[at - 1] === 'env' && /^(-[iv]*S|--split-string)/.test(words[at]?.text ?? '')
    if (splits) return { program: 'env -S', isShell: false, ...allTheRest(words, at) }

    const [, read] =
      [...byOption, ...(isProgram ? byPlace : [])].find(([is]) => is.test(name)) ?? []
    const found = read?.(words, at + 1) ?? nothing
    const readsStdin = found.readsStdin && isProgram && !names.includes('xargs')
    if (found.words.length === 0 && !readsStdin) continue

    const inherits = !names.slice(0, at).some((earlier) => dropsVariables.test(earlier))
    return { program: name, isShell: shells.test(name) && inherits, words: found.words, readsStdin }
  }
  return undefined
}
