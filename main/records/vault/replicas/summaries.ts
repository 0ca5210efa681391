import type { Commit, ParsedCommit } from '../git/commits.ts'

// What a commit means to a sync is in its first line, where a person reads it and a rewrite keeps it.

const merging = 'Merge from '
const settling = 'Settle the conflict over '
const replacing = "Replace the remote's history "

export const mergeSummary = (label: string): string => `${merging}"${label}"`
export const settlementSummary = (path: string): string => settling + path

/** `had` names commits of the old history that the new one has taken in. */
export function replacementMessage(nonce: string, had: string[]): string {
  return [`${replacing}(${nonce})`, '', ...had.map((id) => `Had: ${id}`)].join('\n')
}

export function isMerge({ parents, summary }: Commit): boolean {
  return parents.length === 2 && summary.startsWith(merging)
}

export function settledPath({ parents, summary }: Commit): string | undefined {
  return parents.length === 2 && summary.startsWith(settling)
    ? summary.slice(settling.length)
    : undefined
}

/** Any other second parent holds commits that were made outside Croft, and never accepted. */
export function joinsReplica(commit: Commit): boolean {
  return isMerge(commit) || settledPath(commit) !== undefined
}

export function isFounding({ parents, summary }: Commit): boolean {
  return parents.length === 0 && summary.startsWith('Start the vault ')
}

export function isReplacement({ summary }: Commit): boolean {
  return summary.startsWith(replacing)
}

export function hadBy({ signed }: ParsedCommit): string[] {
  return Array.from(signed.toString().matchAll(/(?<=^Had: )[0-9a-f]{40}$/gm), ([id]) => id)
}
