import { execFileSync } from 'node:child_process'
import { randomBytes } from 'node:crypto'
import {
  linkSync,
  mkdirSync,
  readdirSync,
  readFileSync,
  symlinkSync,
  truncateSync,
  writeFileSync,
} from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { placesHolding, plantCanaries, plantWork } from '../../../../e2e/support/canaries.ts'
import { runGit, scratchFolder, startHousehold } from '../../../../e2e/support/household.ts'

const [mine, theirs, secret] = ['qzx1m5n8e3a6', 'qzx9t2h7r4s0', 'qzx6s3c8r1t5']

/** Unpacked by the system's own tar. */
async function exported({ call }) {
  const pieces = [await call('people.export')]
  while (pieces.at(-1).next)
    pieces.push(await call('people.export', { cursor: pieces.at(-1).next }))

  const folder = scratchFolder()
  const input = Buffer.concat(pieces.map(({ data }) => Buffer.from(data, 'base64')))
  execFileSync('tar', ['-xzf', '-', '-C', folder, '--strip-components=1'], { input })
  const text = (...path) => readFileSync(join(folder, ...path), 'utf8')
  return { ...pieces.at(-1), folder, text, json: (...path) => JSON.parse(text(...path)) }
}

test('an export holds everything of one person, no secret, and nothing of anyone else', async () => {
  const household = await startHousehold({ provider: { vision: true } })
  const { home, model, call } = household
  const ben = await household.addPerson('Bén')
  const { agent, conversationId, noteId } = await plantCanaries(household, ben, mine)
  const runId = await plantWork(ben, mine)
  await plantWork(household, theirs)
  const hers = await plantCanaries(household, household, theirs)
  await call('shares.create', { kind: 'note', id: hers.noteId, to: ['Bén'] })
  const share = await ben.call('shares.create', { kind: 'note', id: noteId, to: ['Ada'] })
  await ben.call('people.keepDraft', { key: 'unsent', text: 'Dear Ada' })
  await ben.call('agents.create', { name: 'Butler', standing: 'steward' })
  await call('access.grant', { vault: hers.agent.vault, steward: 'Butler', person: 'Bén' })
  await call('notes.write', { id: `soul://shared/${theirs}.md`, text: '.', expectedRevision: null })
  await ben.call('notes.write', { id: 'soul://shared/list.md', text: '.', expectedRevision: null })

  const server = { kind: 'openai-compatible', model: 'm', baseUrl: model.baseUrl }
  await ben.call('providers.add', { ...server, name: 'Own', apiKey: `sk-${secret}` })
  const mcpServers = { notes: { command: 'true', env: { TOKEN: secret } } }
  await ben.call('toolServers.add', { config: { mcpServers }, agents: [] })
  writeFileSync(join(home.agentHomes, agent.vault, 'login.json'), secret)
  model.script('A picture.')
  const images = [{ mediaType: 'image/png', data: btoa('pixels') }]
  await ben.call('conversations.send', { id: conversationId, text: 'See.', images, wait: true })

  const inWorkspace = (name) => join(agent.workspace, name)
  const longName = `${'長'.repeat(60)}.txt`
  writeFileSync(inWorkspace(longName), 'long')
  linkSync(inWorkspace(longName), inWorkspace('twin.txt'))
  linkSync(home.secrets, inWorkspace('hard'))
  symlinkSync(home.root, inWorkspace('soft'))
  execFileSync('mkfifo', [inWorkspace('pipe')])

  const { folder, text, json, summary, fileName } = await exported(ben)
  expect(text('records', 'drafts-1.jsonl')).toContain('Dear Ada')

  expect(fileName).toMatch(/^croft-ben-\d{4}-\d\d-\d\d\.tar\.gz$/)
  const vault = join(folder, 'vaults', agent.vault)
  expect(runGit(vault, 'fsck', '--strict') + runGit(vault, 'status', '--short')).toBe('')
  expect(runGit(vault, 'show', `HEAD~:memory/${mine}.md`)).toContain(mine)

  const [talk] = readdirSync(join(folder, 'conversations'))
  expect(text('conversations', talk, 'conversation.md')).toContain(`You said ${mine}.`)
  expect(text('conversations', talk, 'conversation.md')).toContain('](images/1.png)')
  expect(text('conversations', talk, 'images/1.png')).toBe('pixels')
  expect(json('conversations', talk, 'conversation.json').messages).toHaveLength(4)
  expect(json('settings.json')).toMatchObject({
    agents: [{ name: 'Moss' }, { name: 'Butler' }],
    providers: [{ name: 'Own' }],
    toolServers: [{ name: 'notes' }],
  })
  expect(json(`shares/${share.id}.json`)).toMatchObject({
    to: ['Ada'],
    text: expect.stringContaining(mine),
  })
  expect(json('household-changes.json')).toMatchObject([
    { author: 'Bén', summary: expect.stringContaining('list.md') },
  ])
  expect(text('records/usage-1.jsonl').trim().split('\n').map(JSON.parse)).toMatchObject([
    { agent: 'Moss' },
    {},
  ])

  for (const kind of [
    'definitions',
    'runs',
    'run-logs',
    'claims',
    'claim-subjects',
    'checks',
    'evidence',
  ])
    expect(text(`records/${kind}-1.jsonl`)).toContain(mine)
  expect(text('runs', runId, 'artifacts/said.txt')).toContain(mine)

  expect(readdirSync(join(folder, 'workspaces', agent.vault)).sort()).toEqual([
    'draft.txt',
    'twin.txt',
    longName,
  ])
  expect(summary.leftOut.map(({ what }) => what.split('/').at(-1))).toEqual([
    'hard',
    'pipe',
    'soft',
  ])
  expect(json('left-out.json')).toEqual(summary.leftOut)
  for (const absent of [theirs, secret, ben.token, 'PRIVATE KEY'])
    expect(placesHolding(folder, absent)).toEqual([])
})

test('a large export comes in pieces that only its person can ask for, once each', async () => {
  const household = await startHousehold()
  const cleo = await household.addPerson('Cleo', 'child')
  const agent = await cleo.call('agents.create', { name: 'Moss' })
  const [big, noise] = [join(agent.workspace, 'deep/big'), randomBytes(7 * 2 ** 20)]
  mkdirSync(join(big, '..'))
  writeFileSync(big, noise)
  const notFound = { code: 'not_found' }

  const { folder } = await exported(cleo)
  expect(readFileSync(join(folder, 'workspaces', agent.vault, 'deep/big')).equals(noise)).toBe(true)

  const { next: cursor } = await cleo.call('people.export')
  await expect(household.call('people.export', { cursor })).rejects.toMatchObject(notFound)
  const second = await cleo.call('people.export', { cursor })
  await expect(cleo.call('people.export', { cursor })).rejects.toMatchObject(notFound)

  truncateSync(big)
  await expect(cleo.call('people.export', { cursor: second.next })).rejects.toMatchObject({
    message: expect.stringContaining('deep/big was cut short'),
  })
})
