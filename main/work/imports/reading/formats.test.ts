import { Readable } from 'node:stream'
import { expect, test } from 'vitest'
import { chatGptConversation, claudeConversation, said } from '../../../../e2e/support/exports.ts'
import { readChatGpt } from './chatgpt.ts'
import { readClaude } from './claude.ts'
import { jsonItems, parseItem } from './json-items.ts'
import { momentOf } from './loose-json.ts'

const now = '2026-01-01T00:00:00.000Z'
const linesOf = ({ messages }) =>
  messages.map(({ role, blocks }) => [
    role,
    ...JSON.parse(blocks).map((b) => `${b.type}: ${b.text}`),
  ])
const whatOf = (skips) => skips.map(({ what }) => what)

async function itemsIn(bytes, size) {
  const chunks = []
  for (let at = 0; at < bytes.length; at += size) chunks.push(bytes.subarray(at, at + size))
  const found = []
  for await (const items of jsonItems('a.json', Readable.from(chunks))) found.push(...items)
  return found.map((item) => item.excess ?? parseItem(item))
}

test('JSON is cut into the same items wherever its chunks end, in any encoding', async () => {
  const items = [{ a: 'x\\', b: ['"]}', '雪😀'] }, null, '\\"],', 12, [[]], {}]
  const text = JSON.stringify(items, null, 1)
  const wide = Buffer.from(`\uFEFF${text}`, 'utf16le')

  for (const bytes of [Buffer.from(`\uFEFF${text}`), wide, Buffer.from(wide).swap16()]) {
    for (const size of [3, 4, 5, 7, 1000]) expect(await itemsIn(bytes, size)).toEqual(items)
  }
  const deep = `[${'['.repeat(999)}${']'.repeat(999)},{"a":nope},{"a":1}]`
  expect(await itemsIn(Buffer.from(deep), 64)).toEqual(['nesting', undefined, { a: 1 }])
  for (let end = 1; end < text.length; end += 7) {
    await expect(itemsIn(Buffer.from(text.slice(0, end)), 9)).rejects.toThrow(/breaks off/)
  }
})

test('a time is read however it is given, and a senseless one is no time', () => {
  const same = [
    1700000000,
    '1700000000',
    1700000000000,
    '2023-11-14T22:13:20',
    '2023-11-14T23:13:20+01:00',
  ]
  expect(new Set(same.map(momentOf))).toEqual(new Set(['2023-11-14T22:13:20.000Z']))
  expect([null, '', 'soon', -1, 1e300, {}].map(momentOf).filter(Boolean)).toEqual([])
})

test('of a ChatGPT conversation, what was on screen comes in, and the rest is named', () => {
  const of = (role, content) => ({ author: { role }, content })
  const hidden = { metadata: { is_visually_hidden_from_conversation: true } }
  const picture = { content_type: 'image_asset_pointer', asset_pointer: 'sediment://file_1' }
  const conversation = chatGptConversation('bees', [
    said('system', ''),
    {
      ...of('user', { content_type: 'user_editable_context', user_profile: 'A nurse.' }),
      ...hidden,
    },
    said('user', 'Unseen', hidden),
    of('user', { content_type: 'multimodal_text', parts: [picture, 'Whose hive?'] }),
    of('assistant', { content_type: 'thoughts', thoughts: [{ summary: 'Hm', content: 'Bees.' }] }),
    said('assistant', 'Keeps bees.', { recipient: 'bio' }),
    said('assistant', 'search("hive")', { recipient: 'web' }),
    said('tool', 'Results'),
    said('assistant', 'Yours.\ue200cite\ue202turn0search1\ue201'),
    of('assistant', { content_type: 'code', language: 'js', text: '1 + 1' }),
  ])
  conversation.mapping.other = { parent: 'node4', message: said('assistant', 'Discarded') }

  const [found, ...notes] = readChatGpt(conversation, now)

  expect(linesOf(found)).toEqual([
    ['user', 'text: Whose hive?'],
    ['assistant', 'reasoning: Hm\n\nBees.', 'text: Yours.'],
    ['assistant', 'text: ```js\n1 + 1\n```'],
  ])
  expect(found.messages[0].at).toBe('2023-11-14T22:16:20.500Z')
  expect(whatOf(found.leftOut)).toEqual(
    ['1 message', '1 message', '2 tool steps', 'file_1'].map((what) => `${what} in "About bees"`),
  )
  expect(notes.map(({ path, bytes }) => [path, Buffer.from(bytes).toString()])).toEqual([
    [expect.stringMatching(/^library\/chatgpt\/custom instr/), expect.stringContaining('A nurse.')],
    [expect.stringMatching(/^library\/chatgpt\/memories\/Keeps/), expect.stringContaining('bees.')],
  ])
})

test('a loop, a lost end and a missing mapping cost no more than they must', () => {
  const talk = (more) => chatGptConversation('x', ['One', 'Two'], more)
  const looped = talk()
  looped.mapping.node0.parent = 'node2'

  for (const each of [looped, talk({ current_node: 'gone' }), talk({ current_node: null })]) {
    expect(linesOf(readChatGpt(each, now)[0]).flat()).toEqual([
      'user',
      'text: One',
      'assistant',
      'text: Two',
    ])
  }
  const secret = [said('assistant', 'A secret.', { recipient: 'bio' })]
  for (const each of [
    talk({ mapping: undefined }),
    chatGptConversation('x', secret, { is_do_not_remember: true }),
  ]) {
    expect(readChatGpt(each, now)).toMatchObject([{ kind: 'skip', what: '"About x"' }])
  }
})

test("Claude's thinking is not speech, its attachments are kept, and no path climbs", () => {
  const content = [
    { type: 'thinking', thinking: 'Ponder' },
    { type: 'tool_use', name: 'web_search', input: {} },
    { type: 'text', text: 'Done.' },
    { type: 'tool_use', name: 'artifacts', input: { title: 'Plan', content: 'Dig' } },
  ]
  const [found] = readClaude(
    claudeConversation('x', [
      {
        text: 'Read this',
        parent_message_uuid: 'root',
        attachments: [{ file_name: 'a.txt', extracted_content: 'Inside' }],
        files: [{ file_name: 'b.png' }],
      },
      { text: 'A first try', parent_message_uuid: 'x-0' },
      { sender: 'assistant', text: 'Ponder Done.', content, parent_message_uuid: 'x-0' },
    ]),
    now,
  )
  expect(linesOf(found)).toEqual([
    ['user', 'text: Read this\n\nAttached: a.txt\n\n```\nInside\n```'],
    ['assistant', 'reasoning: Ponder', 'text: Done.\n\nPlan\n\n```\nDig\n```'],
  ])
  expect(whatOf(found.leftOut).join()).toMatch(/1 message.*1 tool step.*b\.png/)

  const paths = [
    '../../instructions.md',
    '/core/person.md',
    '..\\.git\\config',
    'con',
    '雪'.repeat(300),
  ]
  const notes = [
    {
      memory_files: paths.map((path) => ({ path, content: 'x' })),
      project_memories: { '..': 'x' },
    },
    { name: '..', docs: paths.map((filename) => ({ filename, content: 'x' })) },
  ].flatMap((item) => readClaude(item, now))
  expect(notes).toHaveLength(11)
  for (const { path } of notes) expect(path).toMatch(/^library\/claude(\/[^./][^/]*)+\.md$/)
})
