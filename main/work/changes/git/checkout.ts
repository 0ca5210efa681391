import { realpath } from 'node:fs/promises'
import { resolve } from 'node:path'
import { unlessMissing } from '../../../base/failures.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { forPeople } from '../../../guards/fences/index.ts'
import type { ChangeNeeds } from '../needs.ts'
import type { StoredChange } from '../shelf.ts'
import { type Git, gitBy, openly } from './running.ts'

/** The person's own repository. Only commands that run nothing of its settings are given to `git`. */
export interface Checkout {
  git: Git
  root: string
  /** The folder with its objects and branches. For a linked worktree, that of the main one. */
  common: string
  /** The project's place in it: empty, or ending in a slash. */
  prefix: string
  head: string
  objectFormat: string
}

export async function openCheckout(needs: ChangeNeeds, change: StoredChange): Promise<Checkout> {
  const { name, path } = change.project
  if ((await unlessMissing(realpath(path))) !== path) {
    throw new CroftError('file_error', `The folder of the project "${name}" is gone: ${path}.`, {
      remedy: 'Put it back, or remove the project.',
    })
  }

  const git = gitBy(needs.projects.gitProgram(change.project), openly(path), {})
  const asked = ['--show-toplevel', '--git-common-dir', '--show-object-format', '--show-prefix']
  const found = await git.attempt(['rev-parse', ...asked])
  if (/not a git repository|must be run in a work tree/.test(found.complaint))
    throw notRepository(`${path} is not a git repository.`, 'Run git init there, and commit.')
  if (found.status !== 0)
    throw new CroftError('file_error', `Git cannot read ${path}: ${excerpt(found.complaint, 300)}`)

  const [top = '', shared = '', objectFormat = '', prefix = ''] = found.output
    .toString()
    .split('\n')
  const [root, common] = [resolve(top), resolve(path, shared)]
  await requireUnfenced(needs, change, [root, common, ...(await borrowedBy(git))])

  const head = await git.attempt(['rev-parse', '--verify', '--quiet', 'HEAD^{commit}'])
  if (head.status !== 0)
    throw notRepository(`The repository in ${root} has no commit.`, 'Commit its files first.')
  if ((await git.attempt(['cat-file', '-e', `HEAD:${prefix}`])).status !== 0) {
    const message = `${path} lies in the repository ${root}, and is no part of it.`
    throw notRepository(message, 'Commit it there, or run git init in it.')
  }
  return { git, root, common, prefix, objectFormat, head: head.output.toString().trim() }
}

async function borrowedBy(git: Git): Promise<string[]> {
  const counts = await git.text(['count-objects', '-v'])
  return [...counts.matchAll(/^alternate: (.*)$/gm)].map(([, path = '']) => {
    if (!path.startsWith('"')) return path
    throw new CroftError(
      'unsupported',
      'The repository borrows objects from an oddly named folder.',
    )
  })
}

/** A repository may reach beyond its project, and its `.git` may point anywhere, such as at a vault. */
async function requireUnfenced(needs: ChangeNeeds, change: StoredChange, paths: string[]) {
  const workspaces = needs.agents.each(change.person).map((each) => needs.actorOf(each))
  const homes = await Promise.all(workspaces.map(({ agent }) => realpath(agent.workspace)))
  const around = homes.find((home) => `${change.project.path}/`.startsWith(`${home}/`))
  for (const path of paths)
    await needs.fence.check({ access: 'walk', path }, around).catch(forPeople)
}

function notRepository(message: string, remedy: string): CroftError {
  return new CroftError('no_repository', message, { remedy })
}

export async function branchOf({ git }: Checkout): Promise<string | null> {
  return (await git.text(['branch', '--show-current'])) || null
}

export interface Remote {
  name: string
  /** Without any password. */
  address: string
  url: string
}

export async function remotesOf({ git }: Checkout): Promise<Remote[]> {
  const remotes: Remote[] = []
  for (const name of (await git.text(['remote'])).split('\n').filter(Boolean)) {
    const url = await git.text(['remote', 'get-url', '--push', '--', name])
    remotes.push({ name, url, address: withoutSecrets(url) })
  }
  return remotes
}

export function withoutSecrets(text: string): string {
  return text.replace(/\b(https?:\/\/)[^/\s]*@/g, '$1')
}
