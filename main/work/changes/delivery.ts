import { excerpt } from '../../base/text.ts'
import {
  type ChangedFile,
  CroftError,
  type LedgerClaim,
  type Output,
  type Parsed,
} from '../../contract/index.ts'
import { openCheckout, remotesOf } from './git/checkout.ts'
import { commitToBranch, pushBranch } from './git/delivering.ts'
import { recordOf } from './git/record.ts'
import { branchFor } from './launching.ts'
import type { Parts } from './parts.ts'
import type { StoredChange, StoredResult } from './shelf.ts'

const filesListed = 100

function acceptedOf({ shelf }: Parts, change: StoredChange): StoredResult {
  if (change.ending === 'accepted') return shelf.result(change)
  throw new CroftError('out_of_order', 'No result of this change has been accepted.')
}

/** Commits the very tree that was reviewed, whatever has become of the worktree since. */
export async function commit(
  parts: Parts,
  change: StoredChange,
  { branch = branchFor(change), message = change.title }: Parsed<'changes.commit'>,
): Promise<void> {
  const result = acceptedOf(parts, change)
  if (change.delivery)
    throw new CroftError(
      'already_exists',
      `It is on the branch "${change.delivery.branch}" already.`,
    )
  if (result.files.length === 0)
    throw new CroftError(
      'invalid_input',
      'The result changes no file, so there is nothing to commit.',
    )

  const { base } = parts.shelf.packet(change, result.packet)
  const order = { base, branch, message: `${message}\n`, commit: result.commit, tree: result.tree }
  const made = await commitToBranch(
    recordOf(parts, change),
    await openCheckout(parts, change),
    order,
  )
  const at = parts.clock.now().toISOString()
  parts.shelf.deliver(change, { branch, commit: made, at, pushes: [] })
}

export async function push(
  parts: Parts,
  change: StoredChange,
  { remote: name, address }: Parsed<'changes.push'>,
  signal: AbortSignal,
): Promise<void> {
  const { delivery } = change
  if (!delivery) throw new CroftError('out_of_order', 'This change has not been committed.')

  const checkout = await openCheckout(parts, change)
  const remote = (await remotesOf(checkout)).find((each) => each.name === name)
  if (!remote) throw new CroftError('not_found', `There is no remote "${excerpt(name, 60)}".`)
  if (address !== undefined && address !== remote.address)
    throw new CroftError('revision_conflict', `"${name}" now leads to ${remote.address}.`)

  await pushBranch(parts, recordOf(parts, change), checkout, { remote, delivery, signal })
  const pushed = { remote: name, address: remote.address, at: parts.clock.now().toISOString() }
  const others = delivery.pushes.filter((each) => each.remote !== name)
  parts.shelf.deliver(change, { ...delivery, pushes: [...others, pushed] })
}

/** From what a person approved and Croft saw. Nothing of the report is in it. */
export async function pullRequestOf(
  parts: Parts,
  change: StoredChange,
): Promise<Output<'changes.pullRequest'>> {
  const { files, analysis, review } = acceptedOf(parts, change)
  const { brief } = await parts.stages.read(change)
  const claims = analysis?.ledger?.subjects.flatMap((subject) => subject.claims) ?? []
  const more = files.length > filesListed ? [`- and ${files.length - filesListed} more`] : []

  const sections: [string, string[]][] = [
    ['Why', brief.text ? [brief.text.replace(/^#{1,2} /gm, '### ')] : []],
    ['What changed', [...files.slice(0, filesListed).map(fileLine), ...more]],
    ['Checks', claims.map(claimLine)],
    ['Accepted in spite of', review?.reservations.map((line) => `- ${line}`) ?? []],
  ]
  const body = sections.flatMap(([heading, lines]) =>
    lines.length > 0 ? `## ${heading}\n\n${lines.join('\n')}` : [],
  )
  return { title: change.title, body: `${body.join('\n\n')}\n` }
}

function fileLine({ path, how, lines }: ChangedFile): string {
  return `- \`${excerpt(path, 300)}\`: ${how}${lines ? ` (+${lines.added} −${lines.removed})` : ''}`
}

function claimLine({ status, text, assertedOnly, latest }: LedgerClaim): string {
  const isDecided = latest !== null && (status === 'supported' || status === 'refuted')
  const standing = isDecided
    ? `${status}, ${assertedOnly ? 'asserted' : 'observed'}`
    : 'not checked'
  return `- [${status === 'supported' ? 'x' : ' '}] ${text} (${standing})`
}
