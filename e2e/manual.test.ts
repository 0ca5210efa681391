import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { expect, test } from 'vitest'
import { shieldText } from '../main/hosts/cli/define.ts'
import { createProgram } from '../main/hosts/cli/program.ts'
import { everyCommand } from './support/commands.ts'
import { projectRoot } from './support/croft-process.ts'

const docs = readdirSync(join(projectRoot, 'docs')).filter((name) => name.endsWith('.md'))
const pages = ['README.md', ...docs.map((name) => `docs/${name}`)]
const textOf = (page) => readFileSync(join(projectRoot, page), 'utf8')
const proseOf = (page) => textOf(page).replace(/^(`{3,})[^]*?^\1/gm, '')

function anchorsOf(page) {
  const headings = proseOf(page).match(/(?<=^#+ ).+/gm) ?? []
  return headings.map((heading) =>
    heading
      .toLowerCase()
      .replace(/[^\w -]/g, '')
      .replaceAll(' ', '-'),
  )
}

test('every link leads somewhere, and the README leads to every page', () => {
  const broken = pages.flatMap((page) =>
    [
      ...proseOf(page)
        .replace(/`.*?`/g, '')
        .matchAll(/\]\((?!https?:)([^)#]*)#?([^)]*)\)/g),
    ].flatMap(([link, path, anchor]) => {
      const target = path ? join(dirname(page), path) : page
      const isThere =
        existsSync(join(projectRoot, target)) && (!anchor || anchorsOf(target).includes(anchor))
      return isThere ? [] : `${page}: ${link}`
    }),
  )
  expect(broken).toEqual([])
  expect(docs.filter((name) => !textOf('README.md').includes(`(docs/${name})`))).toEqual([])
})

/** The words after `croft`, up to a comment or a redirection. */
function wordsOf(line) {
  const words = line.match(/'[^']*'|"[^"]*"|\S+/g) ?? []
  const end = words.findIndex((word) => /^[#<>|]/.test(word))
  return (end < 0 ? words : words.slice(0, end)).map((word) => word.replace(/^(['"])(.*)\1$/, '$2'))
}

function faultOf(line) {
  const program = createProgram().configureOutput({ outputError: () => {} })
  for (const { command } of everyCommand(program))
    command.configureOutput({ outputError: () => {} }).action(() => {})
  try {
    program.parse(wordsOf(line).map(shieldText), { from: 'user' })
    return []
  } catch (error) {
    return `croft ${line}: ${error.message}`
  }
}

test('every command in an example is one that croft takes', () => {
  const examples = pages.flatMap((page) => textOf(page).match(/^```sh\n[^]*?^```/gm) ?? [])
  const lines = examples.flatMap(
    (example) => example.match(/(?<=^(?:\w+=\S+ )?croft ).+|(?<=\$\(croft ).+?(?=\))/gm) ?? [],
  )

  expect(lines.length).toBeGreaterThan(100)
  expect(lines.flatMap(faultOf)).toEqual([])
  expect(faultOf('notes read fern/a.md --loudly')).toContain('--loudly')
})
