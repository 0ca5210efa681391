import { plural } from '../../../base/text.ts'
import type { VaultStatus } from '../../../contract/index.ts'
import { group, readable } from '../define.ts'
import { table } from '../terminal.ts'

interface Named {
  vault: string
}

export const vaults = group('vaults', 'Inspect the vaults that hold the notes', [
  readable({
    usage: 'list',
    summary: 'List the vaults that you can see',
    run: (call) => call('vaults.list', {}),
    show: ({ vaults }) =>
      table(
        vaults.map(({ name, kind, agent }) => [name, agent ?? kind]),
        'No vaults.',
      ),
  }),
  readable({
    usage: 'status <vault>',
    summary: "Show a vault's head, size and held edits",
    run: (call, { vault }: Named) => call('vaults.status', { vault }),
    show: showStatus,
  }),
  readable({
    usage: 'audit <vault>',
    summary: 'Verify the signature of every commit',
    async run(call, { vault }: Named) {
      const audit = await call('vaults.audit', { vault })
      if (audit.problems.length > 0) process.exitCode = 1
      return audit
    },
    show: ({ commits, verified, otherKeys, problems }) =>
      [
        `${verified} of ${plural(commits, 'commit')} verified.`,
        ...otherKeys.map(
          (key) =>
            `Another machine's key ${key.badge} signed ${key.commits}, by ${key.authors.join(', ')}.`,
        ),
        ...problems.map(({ commit, problem }) => `${commit}  ${problem}`),
      ].join('\n'),
  }),
  readable({
    usage: 'reindex <vault>',
    summary: "Rebuild a vault's indexes from git",
    run: (call, { vault }: Named) => call('vaults.reindex', { vault }),
    show: showStatus,
  }),
  readable({
    usage: 'footprint',
    summary: "Show where each vault's files are",
    run: (call) => call('vaults.footprint', {}),
    show: ({ vaults }) =>
      table(
        vaults.map(({ name, path }) => [name, path]),
        'No vaults.',
      ),
  }),
])

function showStatus({ name, notes, heldEdits, head, unvalidated }: VaultStatus): string {
  const doubt = unvalidated ? `\nIt may be out of date. ${unvalidated}` : ''
  return `${name}: ${plural(notes, 'note')}, ${plural(heldEdits, 'held edit')}, at commit ${head}.${doubt}`
}
