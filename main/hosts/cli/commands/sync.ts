import { plural } from '../../../base/text.ts'
import {
  CroftError,
  describeFailure,
  type SyncLink,
  type SyncOutcome,
} from '../../../contract/index.ts'
import { type Definition, group, option, readable, switchOption } from '../define.ts'
import { withAnswers } from '../questions.ts'

interface Named {
  vault: string
}

interface Linking extends Named {
  url: string
  user?: string
  askToken?: boolean
  label?: string
  automatic?: boolean
}

const yes = () => option('--yes', 'go ahead')

function requireYes(given: boolean | undefined, consequence: string): void {
  if (!given)
    throw new CroftError('invalid_input', consequence, { remedy: 'Add --yes to go ahead.' })
}

export const syncCommands: Definition[] = [
  group('sync', 'Keep a vault the same on several computers, through a git remote', [
    readable({
      usage: 'link <vault> <url>',
      summary: 'Link a vault and sync it. Its notes and their history leave this computer',
      options: [
        option('--user <name>', 'the user name on an http(s) server'),
        option('--ask-token', 'ask for its token or password, or read it from stdin'),
        option('--label <label>', "this computer's name there; the host name if left out"),
        switchOption('--automatic', 'sync after writes and every few minutes; on if left out'),
      ],
      async run(call, { vault, url, user, askToken, label, automatic }: Linking) {
        const token = askToken
          ? await withAnswers((asking) => asking.askSecret('Token: '))
          : undefined
        await call('sync.link', { vault, url, username: user, token, label, automatic })
        return call('vaults.sync', { vault })
      },
      show: (outcome) => `Linked. ${showOutcome(outcome)}`,
    }),
    readable({
      usage: 'now <vault>',
      summary: "Merge the other computers' changes, and send this one's",
      run: (call, { vault }: Named) => call('vaults.sync', { vault }),
      show: showOutcome,
    }),
    readable({
      usage: 'status <vault>',
      summary: "Show a vault's remote and how its sync stands",
      run: (call, { vault }: Named) => call('sync.status', { vault }),
      show: ({ link }) => (link ? showLink(link) : 'It has no remote.'),
    }),
    readable({
      usage: 'set <vault>',
      summary: 'Switch automatic sync on or off',
      options: [
        switchOption(
          '--automatic',
          'sync after writes and every few minutes',
        ).makeOptionMandatory(),
      ],
      run: (call, { vault, automatic }: Named & { automatic: boolean }) =>
        call('sync.update', { vault, automatic }),
      show: showLink,
    }),
    readable({
      usage: 'unlink <vault>',
      summary: 'Stop syncing, and delete the token',
      run: (call, { vault }: Named) => call('sync.unlink', { vault }),
      show: () => 'Unlinked. The remote keeps what it has.',
    }),
    readable({
      usage: 'replace <vault>',
      summary: "While paused: force this history onto the remote, and delete the others' branches",
      options: [yes()],
      run(call, given: Named & { yes?: boolean }) {
        requireYes(
          given.yes,
          "This overwrites the remote's history and deletes every other computer's branch.",
        )
        return call('sync.replace', { vault: given.vault })
      },
      show: ({ deleted }) =>
        [
          "The remote's history is replaced. Its server may keep the old commits until it prunes them.",
          ...deleted.map(
            (label) => `Deleted the branch of "${label}", which will be asked to adopt.`,
          ),
        ].join('\n'),
    }),
    readable({
      usage: 'adopt <vault>',
      summary: "While paused: take the remote's rewritten history, keeping unsynced changes",
      options: [yes()],
      run(call, given: Named & { yes?: boolean }) {
        requireYes(given.yes, "This drops this computer's history of the vault for the remote's.")
        return call('sync.adopt', { vault: given.vault })
      },
      show: ({ setAside }) =>
        [
          'Adopted.',
          ...setAside.map(
            (path) => `${path} was erased. Your newer text is in the home's discarded folder.`,
          ),
        ].join('\n'),
    }),
    readable({
      usage: 'rejoin <vault>',
      summary: 'While paused: merge a rewritten branch, dropping nothing',
      run: (call, { vault }: Named) => call('sync.rejoin', { vault }),
      show: showOutcome,
    }),
  ]),
]

function showOutcome({ received, sent, conflicts, refused, unvalidated }: SyncOutcome): string {
  return [
    `${plural(received, 'note')} came in; ${sent ? 'changes were sent' : 'nothing to send'}.`,
    conflicts > 0 && `${plural(conflicts, 'conflict')} in the inbox.`,
    ...refused.map(showRefusal),
    unvalidated,
  ]
    .filter(Boolean)
    .join('\n')
}

function showLink(link: SyncLink): string {
  return [
    `${link.url}, as instance/${link.label}, ${link.automatic ? 'automatically' : 'by hand'}`,
    `Last synced: ${link.syncedAt ?? 'never'}`,
    `Other computers: ${link.machines.join(', ') || 'none yet'}`,
    link.unvalidated,
    link.failure && describeFailure(link.failure),
    ...link.refused.map(showRefusal),
  ]
    .filter(Boolean)
    .join('\n')
}

function showRefusal({ path, why }: SyncLink['refused'][number]): string {
  return `Refused ${JSON.stringify(path)}: ${why}.`
}
