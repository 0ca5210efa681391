import { copyFile, mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { fileURLToPath } from 'node:url'
import { unlessMissing } from '../../../base/failures.ts'
import { expandTilde, isWithin } from '../../../base/home/index.ts'
import { removeTree } from '../../../base/remove-tree.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Delivery } from '../../../contract/index.ts'
import { realLocation } from '../../../guards/fences/index.ts'
import type { ChangeNeeds } from '../needs.ts'
import { type Checkout, type Remote, withoutSecrets } from './checkout.ts'
import type { GitRecord } from './record.ts'
import { gitBy, openly } from './running.ts'

interface Committing {
  base: string
  /** The result's, in the record. */
  commit: string
  tree: string
  branch: string
  message: string
}

/** Adds objects and one new branch. The index, the files and every other branch stay as they are. */
export async function commitToBranch(
  record: GitRecord,
  { git }: Checkout,
  order: Committing,
): Promise<string> {
  const { base, tree, branch, message } = order
  const ref = `refs/heads/${branch}`
  const isName =
    !/^(-|HEAD$)/.test(branch) && (await git.attempt(['check-ref-format', ref])).status === 0
  if (!isName)
    throw new CroftError('invalid_input', `"${excerpt(branch, 80)}" cannot be a branch's name.`)

  const standing = await git.attempt(['rev-parse', ref, `${ref}^{tree}`, `${ref}^@`, '--'])
  if (standing.status === 0) {
    const [commit = '', ...made] = standing.output.toString().split('\n')
    // A crash may have come between making the branch and noting that.
    if (made[0] === tree && made[1] === base) return commit
    throw new CroftError('already_exists', `There is a branch "${branch}" already.`, {
      remedy: 'Choose another name.',
    })
  }

  if ((await git.attempt(['cat-file', '-e', base])).status !== 0) {
    throw new CroftError(
      'not_found',
      `The repository no longer has the commit ${base.slice(0, 8)}.`,
      {
        remedy: 'Apply the diff by hand: croft changes diff prints it.',
      },
    )
  }
  if ((await git.attempt(['var', 'GIT_COMMITTER_IDENT'])).status !== 0) {
    throw new CroftError('invalid_input', 'Git does not know in whose name to commit.', {
      remedy: 'Set user.name and user.email with git config.',
    })
  }

  const input = `${order.commit}\n^${base}\n`
  const objects = await record.git.bytes(['pack-objects', '--quiet', '--revs', '--stdout'], {
    input,
  })
  await git.bytes(['unpack-objects', '-q'], { input: objects })
  const commit = await git.text(['commit-tree', '--no-gpg-sign', '-p', base, tree], {
    input: message,
  })
  await git.bytes(['update-ref', '-m', 'croft: accepted change', ref, commit, ''])
  return commit
}

/**
 * Pushes from an empty repository that borrows the checkout's objects. So the person's global
 * settings say how to sign in, and the checkout's own, which can name programs, have no say.
 */
export async function pushBranch(
  needs: ChangeNeeds,
  { program, places }: GitRecord,
  checkout: Checkout,
  order: { remote: Remote; delivery: Delivery; signal: AbortSignal },
): Promise<void> {
  const { remote, delivery, signal } = order
  const url = await destinationOf(needs, checkout, remote)
  const folder = join(places.own, 'pushing.git')
  await removeTree(folder)
  await mkdir(folder, { recursive: true, mode: 0o700 })

  const git = gitBy(program, openly(folder), {
    GIT_DIR: folder,
    GIT_ALLOW_PROTOCOL: 'https:http:ssh:file',
    GIT_ALTERNATE_OBJECT_DIRECTORIES: JSON.stringify(join(checkout.common, 'objects')),
  })
  try {
    const format = `--object-format=${checkout.objectFormat}`
    await git.bytes(['init', '--quiet', '--bare', '--template=', format])
    await unlessMissing(copyFile(join(checkout.common, 'shallow'), join(folder, 'shallow')))
    const only = ['--no-verify', '--no-follow-tags', '--no-recurse-submodules', '--quiet']
    const what = `${delivery.commit}:refs/heads/${delivery.branch}`
    const { status, complaint } = await git.attempt(['push', ...only, '--', url, what], { signal })
    if (status === 0) return

    const cause = excerpt(withoutSecrets(complaint), 400)
    throw new CroftError('command_failed', `The push to ${remote.address} failed: ${cause}`, {
      remedy: `The branch ${delivery.branch} is in your repository, so you can push it yourself.`,
    })
  } finally {
    await removeTree(folder)
  }
}

/** A remote on this computer runs its hooks here, so it must not be one that an agent can write. */
async function destinationOf({ home, folders }: ChangeNeeds, { root }: Checkout, { url }: Remote) {
  const isFileUrl = url.startsWith('file://')
  if (!isFileUrl && /^[^/\\]{2,}:/.test(url)) return url

  const path = await realLocation(isFileUrl ? fileURLToPath(url) : resolve(root, expandTilde(url)))
  const writable = [await realLocation(home.root), root, ...folders.everyPath()]
  // Git also tries the name with this ending.
  const tried = [path, await realLocation(`${path}.git`)]
  if (!writable.some((folder) => tried.some((each) => isWithin(each, folder)))) return path
  throw new CroftError('fenced', `${path} is a remote that agents may be able to write.`, {
    remedy: 'Look at its hooks, and push the branch yourself.',
  })
}
