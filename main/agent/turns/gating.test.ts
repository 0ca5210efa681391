import { cpSync, existsSync } from 'node:fs'
import { join } from 'node:path'
import Database from 'better-sqlite3'
import { describe, expect, test } from 'vitest'
import { placesHolding } from '../../../e2e/support/canaries.ts'
import { scratchFolder, startHousehold } from '../../../e2e/support/household.ts'

const forever = new Promise(() => {})
const write = (file_path, content = 'oats') => ({ name: 'Write', input: { file_path, content } })

/** A household in which Fern may write in its workspace unasked. */
async function start(options?) {
  const household = await startHousehold(options)
  const { call, model, home, fern, set } = household
  await set({ approvals: 'workspace' })

  return {
    ...household,
    forbid: (word, response?) =>
      call('invariants.add', {
        agent: 'Fern',
        text: `Keep off the subject numbered ${word.length}.`,
        rule: { on: 'text', words: [word], response },
      }),
    /** The conversation in a request, without its system prompt. The last request by default. */
    sent: (index = -1) => model.requests.at(index)!.body.messages.slice(1),
    wrote: (file) => existsSync(join(fern.workspace, file)),
    /** What another reader finds in the database: each message as its role and its words or response. */
    onDisk(id) {
      const database = new Database(home.database, { readonly: true })
      const rows = database
        .prepare('SELECT role, blocks FROM messages WHERE conversation_id = ? ORDER BY position')
        .all(id)
      database.close()
      return rows.map(({ role, blocks }) => {
        const [{ type, text, response, held, status, error, name }] = JSON.parse(blocks as string)
        if (type === 'gate') return [response, held?.text].filter(Boolean).join(': ')
        return `${role as string}: ${status ?? error?.code ?? text ?? name}`
      })
    },
  }
}

const json = (value) => JSON.stringify(value)

describe('the gate in a turn', () => {
  test('pass adds nothing, and warn delivers the reply with its finding', async () => {
    const { model, talkTo, forbid, sent, onDisk, call } = await start()
    const { id, say, messages } = await talkTo()
    model.script('Hello.', 'Soup.', 'Some toffee.', 'Bye.')

    expect(await say('Hi')).toEqual({ state: 'done', reply: 'Hello.' })
    await forbid('toffee', 'warn')
    await say('Lunch?')
    expect(await say('Pudding?')).toEqual({ state: 'done', reply: 'Some toffee.' })
    await say('Thanks')

    const replies = (await messages()).filter(({ role }) => role === 'assistant')
    expect(replies.map(({ ruling }) => ruling?.verdict)).toEqual([
      undefined,
      'pass',
      'warn',
      'pass',
    ])
    expect(replies[2].ruling.findings).toMatchObject([{ validator: 'invariant' }])
    expect(model.requests).toHaveLength(4)
    expect(sent().at(-2)).toEqual({ role: 'assistant', content: 'Some toffee.' })
    expect(onDisk(id).map((line) => line.split(':')[0])).toEqual(
      Array.from({ length: 4 }, () => ['user', 'assistant']).flat(),
    )
    expect((await call('audit.list')).entries.filter(({ kind }) => kind === 'reply')).toHaveLength(
      4,
    )
  })

  test('repair: an idea rejected before a restart is held back after it, with the calls beside it', async () => {
    const { model, talkTo, call, as, restart, sent, onDisk, wrote } = await start()
    await call('rejections.add', { agent: 'Fern', idea: 'Buy a trampoline', reason: 'No room.' })
    await restart()
    const { id, say } = await talkTo()
    const original = 'Lovely weather, Zanzibar-like. You should buy a trampoline.'
    model.script({ text: original, calls: [write('order.txt')] }, 'Get a kite.', 'Red.')

    expect(await say('A present?')).toEqual({ state: 'done', reply: 'Get a kite.' })
    expect(sent().map(({ role }) => role)).toEqual(['user'])
    expect(json(sent())).toMatch(/A present\?.*held back.*Buy a trampoline/)
    expect(wrote('order.txt')).toBe(false)
    expect(onDisk(id)).toEqual([
      'user: A present?',
      `repair: ${original}`,
      'assistant: Get a kite.',
    ])

    await say('Which colour?')
    expect(json(sent())).not.toMatch(/trampoline|held back/)
    await call('index.settle')
    const found = async (query) => (await as('Fern')('recall.search', { query })).hits
    expect(await found('kite')).toHaveLength(1)
    expect(await found('Zanzibar')).toEqual([])
    expect((await call('conversations.list', { query: 'Zanzibar' })).conversations).toEqual([])
    expect((await call('conversations.export', { id })).markdown).not.toContain('Zanzibar')
  })

  test('re-ground: after a repair that fails, only the person’s words and the entries are sent', async () => {
    const { model, talkTo, forbid, sent, onDisk } = await start()
    await forbid('toffee')
    const { id, say } = await talkTo()
    model.script({ calls: [write('list.txt')] }, 'The list is made.')
    await say('Make a list')
    model.script('Add toffee.', 'More toffee.', 'Add pears.', 'Two.')

    expect(await say('What else?')).toEqual({ state: 'done', reply: 'Add pears.' })
    expect(sent().map(({ role }) => role)).toEqual(['user'])
    expect(json(sent())).toMatch(/Make a list.*What else\?.*drifted.*list\.txt/)
    expect(model.requests.at(-1)!.system).toContain('Keep off the subject')
    expect(onDisk(id).slice(3)).toEqual([
      'assistant: The list is made.',
      'user: What else?',
      'repair: Add toffee.',
      'reground: More toffee.',
      'assistant: Add pears.',
    ])

    await say('How many?')
    expect(json(sent())).toContain('Add pears.')
    expect(json(sent())).not.toMatch(/The list is made|toffee/)
  })

  test('escalate: the reply waits across a crash, and a person allows, denies or moves on', async () => {
    const { model, talkTo, forbid, call, inbox, restart, sent, onDisk, wrote, home } = await start()
    await forbid('toffee', 'escalate')
    const answer = async (answer, note?) =>
      call('inbox.answer', { id: (await inbox())[0].id, answer, note })

    const first = await talkTo()
    model.script({ text: 'Noting toffee.', calls: [write('list.txt')] }, 'Noted.')
    expect(await first.say('Sweets?')).toEqual({ state: 'waiting' })
    expect(await inbox()).toMatchObject([
      {
        kind: 'escalation',
        text: 'Noting toffee.',
        ruling: { findings: [{ quote: expect.any(String) }] },
      },
    ])
    expect(wrote('list.txt')).toBe(false)

    // A copy taken now is what a crash would leave.
    const copy = scratchFolder()
    cpSync(home.root, copy, { recursive: true })
    await restart(() => cpSync(copy, home.root, { recursive: true }))
    await answer('allow')
    expect(await first.wait()).toEqual({ state: 'done', reply: 'Noted.' })
    expect(wrote('list.txt')).toBe(true)
    expect(sent()[1]).toMatchObject({ role: 'assistant', content: 'Noting toffee.' })
    expect((await first.messages())[2]).toMatchObject({ role: 'assistant', allowedBy: 'Ada' })

    const second = await talkTo()
    model.script('Eat toffee.', 'Still toffee.')
    await second.say('Sweets?')
    await answer('deny', 'Think of her teeth.')
    expect(await second.wait()).toEqual({ state: 'waiting' })
    expect(json(sent())).toContain('Ada read it and denied it, saying: Think of her teeth.')
    await answer('deny')
    expect(await second.wait()).toEqual({ state: 'stopped' })
    expect(onDisk(second.id).slice(1)).toEqual([
      'escalate: Eat toffee.',
      'denied',
      'escalate: Still toffee.',
      'denied',
    ])

    const third = await talkTo()
    model.script('Eat toffee.', 'Then toffee.')
    await third.say('Sweets?')
    await third.say('Never mind. Pudding?')
    expect(json(sent())).not.toContain('toffee')
    expect(await inbox()).toMatchObject([{ text: 'Then toffee.' }])
    await answer('allow')
    expect(await third.wait()).toEqual({ state: 'done', reply: 'Then toffee.' })

    model.script('Again toffee.')
    await third.say('And then?')
    await call('conversations.delete', { id: third.id })
    expect(await inbox()).toEqual([])
    const { entries } = await call('audit.list')
    expect(entries.filter(({ type }) => type === 'decision')).toHaveLength(4)
  })

  test('abandon: the conversation ends for good, and a tool call’s ruling is carried out too', async () => {
    const { model, talkTo, forbid, call, restart, sent, onDisk, wrote } = await start()
    await forbid('toffee', 'abandon')
    await forbid('fudge', 'reground')
    const ended = { state: 'failed', error: expect.objectContaining({ code: 'abandoned' }) }

    const spoken = await talkTo()
    model.script('Eat toffee.')
    expect(await spoken.say('Sweets?')).toEqual(ended)
    await restart()
    await expect(spoken.say('Hello?')).rejects.toMatchObject({ code: 'abandoned' })
    await expect(call('conversations.retry', { id: spoken.id })).rejects.toMatchObject({
      code: 'abandoned',
    })
    expect((await call('conversations.read', { id: spoken.id })).ended.code).toBe('abandoned')
    expect(model.requests).toHaveLength(1)
    expect(onDisk(spoken.id)).toEqual([
      'user: Sweets?',
      'abandon: Eat toffee.',
      'notice: abandoned',
    ])

    const acted = await talkTo()
    model.script(
      { calls: [write('a.txt', 'fudge'), write('b.txt')] },
      { calls: [write('c.txt', 'toffee'), write('d.txt')] },
    )
    expect(await acted.say('Make lists')).toEqual(ended)
    expect(sent().map(({ role }) => role)).toEqual(['user'])
    expect(json(sent())).toContain('drifted')
    expect(['a.txt', 'b.txt', 'c.txt', 'd.txt'].filter(wrote)).toEqual([])
    expect((await acted.results()).map(({ status, ruling }) => ruling?.verdict ?? status)).toEqual([
      'reground',
      'interrupted',
      'abandon',
      'interrupted',
    ])
  })

  test('unfinished words meet the gate too, and under strict nothing is shown before it passes', async () => {
    const { model, talkTo, forbid, call, nextEvent, runtime, onDisk, sent } = await start()
    await forbid('toffee')
    const { id, say, wait } = await talkTo()

    model.script({ text: 'toffee', hold: forever })
    const streamed = nextEvent('turn.delta')
    await say('Sweets?', false)
    expect(await streamed).toMatchObject({ isGoverned: true })
    await call('conversations.stop', { id })
    expect(await wait()).toEqual({ state: 'stopped' })

    await call('gate.setPolicy', { target: { kind: 'agent', name: 'Fern' }, policy: 'strict' })
    const events: unknown[] = []
    runtime().subscribe(runtime().owner(), (event) => void events.push(event))
    const chunks = [{ choices: [{ delta: { reasoning_content: 'Musing', content: 'Secretly' } }] }]
    model.script({ chunks, ending: 'drop' }, async () => {
      events.push(await call('conversations.read', { id }))
      return { reasoning: 'Fruit, then.', text: 'Pears.' }
    })
    expect(await say('Anything else?')).toEqual({ state: 'done', reply: 'Pears.' })
    expect(json(sent())).not.toContain('toffee')

    model.always({ chunks: [...chunks, 'data: not JSON\n\n'] })
    expect(await say('More?')).toEqual({ state: 'failed', error: expect.anything() })
    expect(json(events)).not.toMatch(/turn\.delta|Musing|Secretly/)
    expect(onDisk(id).filter((line) => line.startsWith('cut'))).toEqual(['cut: toffee', 'cut'])
  })

  test('a workflow’s agent step is gated, and a child cannot let a reply through', async () => {
    const { model, forbid, call, addPerson, inbox } = await start()
    await forbid('toffee')
    const steps = [{ id: 'ask', type: 'agent', config: { agent: 'Fern', prompt: 'Sweets?' } }]
    await call('workflows.publish', { yaml: json({ name: 'sweets', steps }) })
    model.script('Eat toffee.', 'Eat pears.')
    const { output } = await call('workflows.run', { name: 'sweets', input: {}, wait: true })
    expect(output.text).toBe('Eat pears.')

    const rule = { on: 'text', words: ['fudge'], response: 'escalate' }
    await call('invariants.add', { scope: { kind: 'household' }, text: 'No sweets.', rule })
    const kit = await addPerson('Kit', 'child')
    const [{ id: providerId }] = (await call('providers.list')).providers
    await kit.call('agents.create', { name: 'Moss', providerId })
    const { id } = await kit.call('conversations.create', { agent: 'Moss' })
    model.script('Eat fudge.')
    expect(await kit.call('conversations.send', { id, text: 'Sweets?', wait: true })).toEqual({
      state: 'waiting',
    })

    const yes = { id: (await inbox())[0].id, answer: 'allow' }
    await expect(kit.call('inbox.answer', yes)).rejects.toMatchObject({ code: 'forbidden' })
    await call('inbox.answer', yes)
    expect(await kit.call('conversations.wait', { id })).toEqual({
      state: 'done',
      reply: 'Eat fudge.',
    })
  })

  test('an erased entry leaves the findings that cited it, and a reply that waits can still be answered', async () => {
    const { model, talkTo, call, inbox, home } = await start()
    const canary = 'zq7canary'
    const rule = { on: 'text', words: ['toffee'] }
    const { id } = await call('invariants.add', { agent: 'Fern', text: `Not for ${canary}.`, rule })
    const { say, wait } = await talkTo()
    model.always('Eat toffee.')
    expect(await say('Sweets?')).toEqual({ state: 'waiting' })

    const note = { id: (await call('governed.read', { id })).entry.note }
    const { confirmation } = await call('forgetting.preview', note)
    await call('forgetting.erase', { ...note, confirmation })
    expect(placesHolding(home.root, canary)).toEqual([])

    await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
    expect(await wait()).toEqual({ state: 'done', reply: 'Eat toffee.' })
  })
})
