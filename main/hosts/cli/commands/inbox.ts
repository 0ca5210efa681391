import type { InboxItem, Input, Output } from '../../../contract/index.ts'
import { allPages, type Call } from '../connected.ts'
import { group, option, readable } from '../define.ts'
import { table } from '../terminal.ts'

export const inbox = group('inbox', 'See and answer what waits for you', [
  readable({
    usage: 'list',
    summary: 'List the open items',
    run: async (call) => ({ items: await openItems(call) }),
    show: ({ items }) =>
      table(
        items.map(({ id, answers, title }) => [id, answers.join('/'), title]),
        'Nothing waits for you.',
      ),
  }),
  readable({
    usage: 'show <id>',
    summary: 'Show an item with its whole diff',
    run: (call, { id }: { id: string }) => call('inbox.read', { id }),
    show: (item) =>
      [
        describeItem(item),
        `Answers: ${item.answers.join(', ')}`,
        ...(item.grants ?? []).map(({ id, scope }) => `  allow --grant ${id}: ${scope}`),
      ].join('\n'),
  }),
  readable({
    usage: 'answer <id> <answer>',
    summary: 'Answer with allow or deny, accept or discard',
    options: [
      option('--note <text>', 'tell the agent why'),
      option('--grant <id>', 'with allow: one of the wider yeses that inbox show lists'),
    ],
    run: (call, { id, answer, note, grant }: Input<'inbox.answer'>) =>
      call('inbox.answer', { id, answer, note, grant }),
    show: () => 'Answered.',
  }),
])

export function openItems(call: Call): Promise<InboxItem[]> {
  return allPages(async (cursor) => {
    const page = await call('inbox.list', { cursor })
    return [page.items, page.next]
  })
}

export function describeItem(item: Output<'inbox.read'>): string {
  const { title, reason, target, command, diff, input } = item
  const detail =
    command ?? diff ?? (input === undefined ? undefined : JSON.stringify(input, null, 2))
  return [title, reason, target, detail].filter(Boolean).join('\n')
}
