import { join } from 'node:path'
import { excerpt } from '../../../base/text.ts'
import { changeLimits, CroftError } from '../../../contract/index.ts'
import type { ChangeNeeds } from '../needs.ts'
import type { StoredChange } from '../shelf.ts'
import type { Checkout } from './checkout.ts'
import { type GitRecord, startIndexAt, tooManyFiles } from './record.ts'
import { gitBy, openly, run, type Start } from './running.ts'

/** Holds a worktree's packets and reports. It has git ignore itself. */
export const exchangeFolder = '.croft-change'

interface Reach {
  cwd: string
  readable?: string[]
  writable?: string[]
}

/**
 * Files that an agent can swap for links are touched only from inside the wall, where a link leads
 * nowhere new. Where there is no wall, nothing keeps the agent from those places either.
 */
async function starterFor(
  { wall }: ChangeNeeds,
  { person }: StoredChange,
  { places }: GitRecord,
  { cwd, readable = [], writable = [] }: Reach,
): Promise<Start> {
  if (!(await wall.state()).stands) return openly(cwd)
  const scratch = join(places.own, 'scratch')
  const rights = { caller: person, lender: undefined, project: undefined }
  const site = { ...rights, scratch, home: join(scratch, 'home'), cwd, readable, writable }
  return (command, environment) => wall.encloseStep(site, { command, environment })
}

/**
 * The tree of a folder's files as they are, committed or not. The folder's own repository is not
 * opened, and `git add` is not used: it would run git in each submodule, with that one's settings.
 */
export async function captureTree(
  needs: ChangeNeeds,
  change: StoredChange,
  record: GitRecord,
  order: { base: string; checkout?: Checkout; signal: AbortSignal },
): Promise<string> {
  const { base, checkout, signal } = order
  const { workspace, worktree, repository } = record.places
  const cwd = checkout?.root ?? worktree
  const reach = { cwd, readable: [checkout?.root ?? workspace], writable: [repository] }
  const start = await starterFor(needs, change, record, reach)
  const habits = checkout ? await habitsOf(checkout) : {}
  const git = gitBy(record.program, start, { ...record.environment, ...habits, GIT_WORK_TREE: cwd })

  // Each character stands for one byte, since a file's name need not be UTF-8.
  const list = async (...args: string[]) =>
    (await git.bytes(args, { signal })).toString('latin1').split('\0').filter(Boolean)
  const update = (names: string[], ...how: string[]) => {
    const input = Buffer.from(names.map((name) => `${name}\0`).join(''), 'latin1')
    return git.bytes(['update-index', ...how, '-z', '--stdin'], { input, signal })
  }

  await startIndexAt(record, base)
  await git.attempt(['update-index', '-q', '--ignore-submodules', '--refresh'], { signal })
  const differing = ['diff-files', '-z', '--name-only', '--ignore-submodules=all']
  await update(await list(...differing, '--diff-filter=D'), '--force-remove')

  const ignoring = checkout ? await ignoredBy(checkout) : new Set()
  const added = await list('ls-files', '-z', '--others', '--exclude-standard')
  const names = [
    ...(await list(...differing)),
    ...added.filter((name) => !name.startsWith(`${exchangeFolder}/`) && !ignoring.has(name)),
  ]
  requireCapturable(names)
  await update(names, '--add', '--replace')
  return record.git.text(['write-tree'])
}

function requireCapturable(names: string[]): void {
  if (names.length > changeLimits.changedFiles) throw tooManyFiles()
  const inner = names.find((name) => name.endsWith('/'))
  if (inner === undefined) return
  const message = `${excerpt(inner, 200)} is a repository of its own, so its files would be missed.`
  throw new CroftError('invalid_input', message, {
    remedy: 'Remove its .git, or have git ignore it.',
  })
}

/** The settings that decide whether a file in the person's checkout counts as changed. */
async function habitsOf({ git }: Checkout): Promise<Record<string, string>> {
  const pattern = '^core\\.(autocrlf|eol|filemode|symlinks|ignorecase)$'
  const { output } = await git.attempt(['config', '--get-regexp', pattern])
  const settings = [...output.toString().matchAll(/^(\S+) (\w+)$/gm)]
  const variables = settings.flatMap(([, key = '', value = ''], at): [string, string][] => [
    [`GIT_CONFIG_KEY_${at}`, key],
    [`GIT_CONFIG_VALUE_${at}`, value],
  ])
  return { GIT_CONFIG_COUNT: String(settings.length), ...Object.fromEntries(variables) }
}

/** Whatever the person's own git would not list is left out too, such as by their global ignore file. */
async function ignoredBy({ git }: Checkout): Promise<{ has(name: string): boolean }> {
  const listing = ['ls-files', '-z', '--full-name', '--cached', '--others', '--exclude-standard']
  const names = new Set((await git.bytes([...listing, ':/'])).toString('latin1').split('\0'))
  return { has: (name) => !names.has(name) }
}

export interface Exchange {
  put(name: string, text: string): Promise<void>
  /** Undefined where there is no such file. One that is too long is cut, a little past the limit. */
  take(name: string): Promise<string | undefined>
}

const absent = 3
const putScript = `mkdir -p ${exchangeFolder} && cd ${exchangeFolder} && rm -rf .gitignore "$1" && echo '*' > .gitignore && cat > "$1"`
const takeScript = `cd ${exchangeFolder} && [ -f "$1" ] || exit ${absent}; head -c "$2" "$1"`

export function exchangeOf(needs: ChangeNeeds, change: StoredChange, record: GitRecord): Exchange {
  const { workspace, worktree } = record.places

  async function shell(reach: Omit<Reach, 'cwd'>, words: string[], input?: string) {
    const start = await starterFor(needs, change, record, { cwd: worktree, ...reach })
    const ended = await run(await start(['/bin/sh', '-c', ...words], {}), { input })
    if (ended.status === 0 || ended.status === absent) return ended
    const message = `The worktree's ${exchangeFolder} cannot be used: ${excerpt(ended.complaint, 300)}`
    throw new CroftError('file_error', message, { remedy: 'Remove that folder.' })
  }

  return {
    async put(name, text) {
      await shell({ writable: [workspace] }, [putScript, 'sh', name], text)
    },
    async take(name) {
      const most = String(4 * changeLimits.reportCharacters + 4)
      const { status, output } = await shell({ readable: [workspace] }, [
        takeScript,
        'sh',
        name,
        most,
      ])
      return status === absent ? undefined : output.toString()
    },
  }
}
