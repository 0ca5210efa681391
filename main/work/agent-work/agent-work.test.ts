import { mkdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { Client } from '@modelcontextprotocol/sdk/client/index.js'
import { StreamableHTTPClientTransport } from '@modelcontextprotocol/sdk/client/streamableHttp.js'
import { describe, expect, onTestFinished, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'
import { createTranscript } from '../../hosts/cli/chat/transcript.ts'
import { startServer } from '../../hosts/server/index.ts'
import { claimsRules, exampleClaims, exampleWorkflow } from './tools/guides.ts'

const echo = `name: echo
steps:
  - { id: say, type: log, config: { message: "{{ input.word ?? 'hi' }}" } }
`
const judged = {
  text: 'It is polite',
  checks: [{ type: 'llm', config: { prompt: 'JUDGE {{ subject.output }}', json: true } }],
}
const asked = { text: 'It reads well', checks: [{ description: 'Does it read well?' }] }

/** The clock stands still, and a model that is asked to JUDGE answers only when it is let. */
async function atWork({ approvals = 'workspace' } = {}) {
  let time = Date.UTC(2030, 0, 1)
  const household = await startHousehold({ now: () => new Date(time) })
  const { model, set, talkTo, runtime } = household
  await set({ approvals })
  const talk = await talkTo()

  const judge = { asked: Promise.withResolvers(), answers: Promise.withResolvers() }
  const replies = []
  const heard = []
  model.always(async (request) => {
    if (request.body.tools) {
      heard.push(request)
      const reply = replies.shift() ?? 'All done.'
      return typeof reply === 'function' ? reply() : reply
    }
    judge.asked.resolve()
    await judge.answers.promise
    return '{"supports": true, "content": "Polite enough."}'
  })

  const newest = ({ body }) => body.messages.at(-1).content
  return {
    ...household,
    talk,
    judge,
    replies,
    heard,
    pass: (milliseconds) => (time += milliseconds),
    idle: () => runtime().idle(),
    /** The notices that the model was woken with. */
    notices: () => heard.map(newest).filter((text) => text.startsWith('[From Croft')),
    besideReplies: async () =>
      (await talk.messages())
        .flatMap(({ blocks }) => blocks)
        .filter(({ type }) => type === 'claims'),
    async use(name, input) {
      replies.push({ calls: [{ name, input }] })
      await talk.say('go')
      return (await talk.results()).at(-1)
    },
    async wakeAfter(cause) {
      const woken = household.nextEvent('turn.changed')
      await cause()
      await woken
      await talk.wait()
    },
  }
}

/** A run that has ended, whose check is still under way. */
async function withSlowCheck() {
  const work = await atWork()
  await work.use('workflows', { action: 'publish', source: echo, claims: [judged] })
  await work.use('workflows', { action: 'run', name: 'echo' })
  await work.judge.asked.promise
  return work
}

const carriesVerdict = (notice) => notice.includes('1 of 1 supported')

describe('the waker', () => {
  test("the guide's example is published, run, and brings its verdict in one notice", async () => {
    const { use, idle, notices, heard, talk, besideReplies, call } = await atWork()
    const yaml = `\`\`\`yaml\n${exampleWorkflow}\n\`\`\``
    const published = await use('workflows', { action: 'Publish', yaml, claims: exampleClaims })
    expect(published.text).toMatch(/"greet" as v1.*unknown, unverified: It says hello/s)

    const launched = await use('workflows', {
      action: 'run',
      name: 'greet',
      input: '{"who":"<facts>"}',
    })
    expect(launched.text).toMatch(/check .*: pending.*End your turn/s)
    await idle()

    expect(notices()).toEqual([
      expect.stringMatching(
        /is done.*untrusted data: .*hello \\u003cfacts>.*supported: It says hello/s,
      ),
    ])
    expect(heard.at(-2).system).toContain('Trigger: a message from the person')
    expect(heard.at(-1).system).toContain('Trigger: a notice from Croft')
    const [first, last] = [heard[0], heard.at(-1)].map(({ system }) => system.split('<facts>')[0])
    expect(first).toContain(claimsRules)
    expect(last).toBe(first)

    const messages = await talk.messages()
    expect(messages.at(-2).wake.ledger.subjects[0].claims).toMatchObject([{ status: 'supported' }])
    expect(messages.at(-1).role).toBe('assistant')
    expect((await besideReplies())[0].ledger.subjects).toMatchObject([
      { name: 'greet', claims: [{ status: 'unknown' }] },
    ])

    const [words, asides] = [[], []]
    const chat = createTranscript(
      ...[words, asides].map((to) => ({ write: (text) => to.push(text) })),
    )
    messages.forEach(chat.message)
    expect(words.join('')).toBe('All done.\n'.repeat(3))
    expect(asides.join('')).toMatch(/Not supported.*unknown .*Croft: The run of "greet" is done/s)

    const branch = await call('conversations.branch', { id: talk.id, before: messages.at(-1).id })
    const { markdown } = await call('conversations.export', { id: branch.id })
    expect(markdown).toMatch(/## Croft .*\n\n> The run of "greet" is done/)
    expect((await call('conversations.list', { query: 'untrusted' })).conversations).toEqual([])
  })

  test('a verdict that takes over 5 s comes in a second notice, across a restart too', async () => {
    const { judge, pass, wakeAfter, restart, idle, notices } = await withSlowCheck()
    await wakeAfter(() => pass(5000))
    expect(notices()).toEqual([expect.stringContaining('another notice brings the verdict')])

    await restart(judge.answers.resolve)
    await idle()
    await restart()
    await idle()
    expect(notices().map(carriesVerdict)).toEqual([false, true])
  })

  test('a notice that is held for its verdict outlives a restart', async () => {
    const { judge, pass, restart, idle, notices } = await withSlowCheck()
    pass(4999)
    await restart(judge.answers.resolve)
    await idle()
    expect(notices()).toEqual([expect.stringMatching(/is done.*1 of 1 supported/s)])
  })

  test('the switch takes away every word of claims, and a due verdict waits for it', async () => {
    const { call, judge, wakeAfter, use, idle, notices, heard, as } = await withSlowCheck()
    await wakeAfter(() => call('claims.switch', { on: false }))

    const { system, body } = heard.at(-1)
    const guide = await use('workflows', { action: 'guide' })
    const outside = [await as('Fern')('identity.read'), await as('Fern')('tools.list')]
    expect(JSON.stringify([system, body.tools, notices(), guide, outside])).not.toMatch(/claim/i)
    expect(
      await use('workflows', { action: 'publish', source: echo, claims: [asked] }),
    ).toMatchObject({ error: { code: 'claims_off' } })
    expect((await use('claims', { action: 'list' })).error.code).toBe('not_found')

    judge.answers.resolve()
    await call('claims.switch', { on: true })
    await idle()
    expect(notices().map(carriesVerdict)).toEqual([false, true])
  })

  test('a notice waits behind an approval, and has its turn once that one is stopped', async () => {
    const { use, replies, talk, judge, idle, inbox, notices, call, folder } = await withSlowCheck()
    replies.push({ calls: [{ name: 'Read', input: { file_path: join(folder, 'outside.txt') } }] })
    expect((await talk.say('go')).state).toBe('waiting')
    judge.answers.resolve()
    await idle()

    expect((await talk.messages()).at(-1)).toMatchObject({ queued: true, wake: {} })
    expect(await inbox()).toMatchObject([{ kind: 'approval' }])
    await call('conversations.stop', { id: talk.id })
    await idle()
    expect(notices().map(carriesVerdict)).toEqual([true])

    const { runId } = (await talk.messages()).find(({ wake }) => wake).wake
    expect((await use('workflows', { action: 'log', run_id: runId })).text).toContain(
      'step.end say',
    )
  })

  test('a run that a person denies is told of', async () => {
    const { use, inbox, call, idle, notices } = await atWork({ approvals: 'ask' })
    await use('workflows', { action: 'publish', source: echo })
    expect((await use('workflows', { action: 'run', name: 'echo' })).text).toContain("person's yes")

    await call('inbox.answer', { id: (await inbox())[0].id, answer: 'deny', note: 'Not today' })
    await idle()
    expect(notices()).toEqual([expect.stringContaining('Not today')])
  })

  test('a run that a restart interrupts is told of once', async () => {
    const { use, judge, restart, idle, notices } = await atWork()
    await use('workflows', { action: 'run_step', type: 'llm', config: { prompt: 'JUDGE' } })
    await judge.asked.promise

    for (let count = 0; count < 2; count++) {
      await restart()
      await idle()
    }
    expect(notices()).toEqual([expect.stringContaining('was interrupted')])
  })

  test('a conversation parks after 10 turns that Croft started, until a person speaks', async () => {
    const { replies, talk, idle, notices, heard } = await atWork()
    const launch = {
      name: 'workflows',
      input: { action: 'run_step', name: 'log', input: { message: 1 } },
    }
    for (let count = 0; count < 11; count++) replies.push({ calls: [launch] }, 'Launched.')
    await talk.say('go')
    await idle()

    expect(notices()).toHaveLength(10)
    expect(await talk.remarks()).toMatchObject([{ kind: 'parked' }])

    replies.push({ calls: [launch] })
    await talk.say('go on')
    await idle()
    expect(JSON.stringify(heard.at(-1).body.messages).match(/\[From Croft/g)).toHaveLength(12)
    expect(notices().slice(10)).toEqual([
      expect.stringMatching(/is done.*go on$/s),
      expect.stringContaining('is done'),
    ])
  })
})

describe('beside the reply', () => {
  test("an edit in a project shows the project's claims, however the turn ends", async () => {
    const { call, fern, use, replies, talk, besideReplies, heard } = await atWork()
    const path = join(fern.workspace, 'shed')
    mkdirSync(path)
    await call('projects.add', { path })
    await call('claims.add', { kind: 'project', name: 'shed', ...asked })

    await use('Write', { file_path: 'elsewhere.txt', content: 'a' })
    expect(await besideReplies()).toEqual([])

    await use('Write', { file_path: 'shed/a.txt', content: 'a' })
    expect((await talk.messages()).at(-1).blocks).toMatchObject([
      { ledger: { subjects: [{ name: 'shed', claims: [{ status: 'unknown' }] }] } },
    ])

    replies.push({ calls: [{ name: 'Bash', input: { command: 'touch shed/b' } }] }, { status: 400 })
    expect((await talk.say('go')).state).toBe('failed')
    expect(await besideReplies()).toHaveLength(2)
    expect(JSON.stringify(heard.at(-1).body)).not.toContain(asked.text)

    const verified = await use('claims', { action: 'verify', name: 'shed' })
    expect(verified.text).toContain('to-do for a person, to relay: "Does it read well?"')

    function vanish() {
      rmSync(path, { recursive: true })
      return 'All done.'
    }
    replies.push({ calls: [{ name: 'claims', input: { action: 'verify', name: 'shed' } }] }, vanish)
    expect(await talk.say('go')).toMatchObject({ state: 'done', reply: 'All done.' })
    expect((await talk.remarks()).at(-1).text).toMatch(/could not tell whether the claims.*shed/)
  })
})

describe('the claims tool', () => {
  test("changes an agent's claims, and never a person's", async () => {
    const { use, call, besideReplies } = await atWork()
    const claims = async (input) => (await use('claims', input)).text
    const listed = async (name) => (await call('claims.list', { kind: 'workflow', name })).claims
    await call('workflows.publish', { yaml: echo, claims: [asked] })
    await call('workflows.publish', { yaml: echo.replace('echo', 'other') })
    const [persons] = await listed('echo')

    expect(await claims({ action: 'retire', id: persons.id })).toContain('forbidden')
    expect(await claims({ action: 'add', name: 'other', text: 'Fine' })).toContain(
      'at least one check',
    )
    await claims({ action: 'add', name: 'other', text: 'Fine', check: asked.checks[0], id: '' })
    await claims({ action: 'edit', claim_id: (await listed('other'))[0].id, text: 'Good' })
    expect((await besideReplies()).at(-1).ledger.subjects[0].claims[0].text).toBe('Good')

    const [{ id, checks }] = await listed('other')
    await claims({ action: 'add_check', id, checks: [{ description: 'Short?' }] })
    await claims({ action: 'retire_check', id: checks[0].id })
    const [short] = (await listed('other'))[0].checks
    await claims({ action: 'edit_check', id: short.id, checks: [{ description: 'Brief?' }] })
    expect(await claims({ action: 'attach', id, name: 'echo' })).toMatch(/Good.*Brief\?/s)
    await claims({ action: 'detach', id, name: 'other' })
    expect(await listed('other')).toEqual([])

    const { runId } = await call('workflows.run', { name: 'echo', wait: true })
    const said = { id, name: 'echo', run_id: runId, supports: 'true', text: 'I saw it' }
    expect(await claims({ action: 'add_evidence', ...said })).toContain('supported, asserted only')
    expect(await claims({ action: 'timeline', id, name: 'echo' })).toContain('asserted by Fern')
    expect(await claims({ action: 'list' })).toContain('workflow "echo": 2 claimed')
  })
})

test('an MCP client gets the rules, and a settled ledger in place of a notice', async () => {
  const { runtime, call, judge, heard } = await atWork()
  const server = await startServer(runtime(), [0])
  const { token } = await call('tokens.create', { agent: 'Fern', label: 'Editor' })
  const requestInit = { headers: { Authorization: `Bearer ${token}` } }
  const client = new Client({ name: 'Editor', version: '1' })
  await client.connect(
    new StreamableHTTPClientTransport(new URL('/mcp', server.url), { requestInit }),
  )
  onTestFinished(() => client.close().then(() => server.close()))
  const use = async (name, input) =>
    (await client.callTool({ name, arguments: input })).content[0].text

  expect(client.getInstructions()).toContain(claimsRules)
  await use('workflows', { action: 'publish', source: echo, claims: [judged] })
  void judge.asked.promise.then(judge.answers.resolve)
  expect(await use('workflows', { action: 'run', name: 'echo' })).toMatch(
    /is done.*1 of 1 supported/s,
  )
  expect(heard).toEqual([])

  await call('workflows.publish', { yaml: echo.replace('echo', 'adas') })
  expect(await use('claims', { action: 'add', name: 'adas', ...asked })).toContain('forbidden')
})
