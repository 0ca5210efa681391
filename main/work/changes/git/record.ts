import { existsSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { pathToFileURL } from 'node:url'
import { excerpt } from '../../../base/text.ts'
import { type ChangedFile, changeLimits, CroftError } from '../../../contract/index.ts'
import type { Parts } from '../parts.ts'
import type { Places, StoredChange } from '../shelf.ts'
import type { Checkout } from './checkout.ts'
import { type Git, gitBy, openly, withoutSettings } from './running.ts'

/** A bare repository that only Croft writes, with a change's bases and results. It outlasts a rebase. */
export interface GitRecord {
  git: Git
  program: string
  places: Places
  /** Makes git work on it, and on nothing else. */
  environment: Record<string, string>
}

const inCroftsName = {
  GIT_AUTHOR_NAME: 'Croft',
  GIT_AUTHOR_EMAIL: 'croft@croft.invalid',
  GIT_COMMITTER_NAME: 'Croft',
  GIT_COMMITTER_EMAIL: 'croft@croft.invalid',
}

export function recordOf({ shelf, projects, home }: Parts, change: StoredChange): GitRecord {
  const [places, program] = [shelf.placesOf(change), projects.gitProgram(change.project)]
  const environment = { ...withoutSettings, ...inCroftsName, GIT_DIR: places.repository }
  return { program, places, environment, git: gitBy(program, openly(home.root), environment) }
}

/** Takes in the checkout's last commit, without its history. */
export async function keepBase(
  { git, program, places }: GitRecord,
  checkout: Checkout,
): Promise<void> {
  const { repository, own } = places
  const attributes = join(repository, 'info', 'attributes')
  if (!existsSync(attributes)) {
    await mkdir(join(repository, 'info'), { recursive: true, mode: 0o700 })
    const format = `--object-format=${checkout.objectFormat}`
    await git.bytes(['init', '--quiet', '--bare', '--template=', format])
    // These outrank a result's own, which could otherwise have a file pass for binary.
    await writeFile(attributes, '* !diff !filter\n')
  }

  // Only one thing is done to a change at a time, so a lock that is there was left by a crash.
  await rm(join(repository, 'shallow.lock'), { force: true })
  const { head, common } = checkout
  const fetching = gitBy(program, openly(own), { GIT_DIR: repository, GIT_ALLOW_PROTOCOL: 'file' })
  const wanted = [pathToFileURL(common).href, `+${head}:refs/bases/${head}`]
  await fetching.bytes([
    'fetch',
    '--quiet',
    '--depth=1',
    '--no-tags',
    '--no-recurse-submodules',
    ...wanted,
  ])
}

export async function startIndexAt({ git, places }: GitRecord, commit: string): Promise<void> {
  for (const name of ['index', 'index.lock'])
    await rm(join(places.repository, name), { force: true })
  await git.bytes(['read-tree', commit])
}

/** The tree that a diff gives, on the first of these commits that it fits. */
export async function treeFromDiff(
  record: GitRecord,
  diff: string,
  starts: string[],
): Promise<string> {
  const complaints: string[] = []
  // When it counts for itself, git takes a hunk to go on until a line that begins with "diff".
  const input = /^diff /m.test(diff) ? diff : diff.replace(/^(?=--- .*\n\+\+\+ )/gm, 'diff -u\n')
  for (const start of starts) {
    // Models often miscount a hunk's lines.
    for (const lenience of [[], ['--recount']]) {
      await startIndexAt(record, start)
      const applying = ['apply', '--cached', '--whitespace=nowarn', ...lenience, '-']
      const { status, complaint } = await record.git.attempt(applying, { input })
      if (status === 0) return record.git.text(['write-tree'])
      complaints.push(complaint)
    }
  }
  const message = `The pasted diff does not apply: ${excerpt(complaints[0] ?? '', 300)}`
  throw new CroftError('invalid_input', message, {
    remedy: "Ask for a unified diff against the packet's commit.",
  })
}

export async function keepResult(
  { git }: GitRecord,
  base: string,
  tree: string,
  number: number,
): Promise<string> {
  const commit = await git.text(['commit-tree', '-p', base, '-m', `Result ${number}`, tree])
  await git.bytes(['update-ref', `refs/results/${number}`, commit])
  return commit
}

export type FileDiff = ChangedFile & { hunks: string }

const comparing = ['diff-tree', '-r', '--no-renames', '--no-ext-diff', '--no-textconv']

export async function diffOf({ git }: GitRecord, base: string, tree: string): Promise<FileDiff[]> {
  const raw = (await git.text([...comparing, '-z', base, tree])).split('\0')
  if (raw.length / 2 > changeLimits.changedFiles + 1) throw tooManyFiles()

  const patch = await git.bytes([...comparing, '--patch', base, tree])
  if (patch.length > changeLimits.diffBytes) {
    const message = `The result's diff is over ${changeLimits.diffBytes / 2 ** 20} MB.`
    throw new CroftError('too_large', message, { remedy: 'Have git ignore what is generated.' })
  }

  // No line of a hunk begins like this, since each has its sign first.
  const sections = `\n${patch.toString()}`.split('\ndiff --git ').slice(1)
  const files: FileDiff[] = []
  for (let at = 0; at + 1 < raw.length; at += 2) {
    const [before = '', after = '', , , status] = (raw[at] ?? '').slice(1).split(' ')
    // A file that became a link is shown as one that went and one that came.
    const own = sections.splice(0, status === 'T' ? 2 : 1)
    files.push({
      path: raw[at + 1] ?? '',
      how: status === 'A' ? 'added' : status === 'D' ? 'deleted' : 'changed',
      remark: remarkOn(before, after),
      ...contentOf(own),
    })
  }
  return files
}

function contentOf(sections: string[]): Pick<FileDiff, 'lines' | 'hunks'> {
  if (sections.some((section) => section.includes('\nBinary files ')))
    return { lines: null, hunks: '' }

  const hunks = sections
    .flatMap((section) =>
      section.includes('\n@@') ? section.slice(section.indexOf('\n@@') + 1) : [],
    )
    .join('\n')
    .replace(/\n$/, '')
  const count = (sign: string) => hunks.split(`\n${sign}`).length - 1
  return { hunks, lines: { added: count('+'), removed: count('-') } }
}

function remarkOn(before: string, after: string): string | undefined {
  if (after === '120000') return 'a link'
  if (after === '160000') return 'a submodule'
  if (after === '100755' && before !== after) return 'made executable'
  return before === '100755' && after === '100644' ? 'no longer executable' : undefined
}

export function tooManyFiles(): CroftError {
  const most = changeLimits.changedFiles.toLocaleString('en')
  return new CroftError('too_large', `The result changes over ${most} files.`, {
    remedy: 'Have git ignore what is generated or installed.',
  })
}
