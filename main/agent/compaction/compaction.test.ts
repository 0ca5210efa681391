import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'

const prose = (tokens) => 'the quick brown fox jumps over lazy dogs '.repeat(tokens / 10)
const sent = ({ body }) => JSON.stringify(body.messages)

async function withParts(count, { tokens = 50, provider = {} } = {}) {
  const household = await startHousehold({ provider })
  const { model, call } = household
  const talk = await household.talkTo()
  model.always('Very well.')
  for (let part = 0; part < count; part++) await talk.say(`Part ${part}: ${prose(tokens)}`)
  model.requests.length = 0

  return {
    ...household,
    talk,
    compact: (strategy) => call('conversations.compact', { id: talk.id, strategy }),
    undo: () => call('conversations.undoCompaction', { id: talk.id }),
    room: () => call('conversations.room', { id: talk.id }),
    async next() {
      await talk.say('And now')
      return sent(model.requests.at(-1))
    },
  }
}

test('a compaction saves what its preview said, is noted, outlasts a restart and is undone', async () => {
  const { compact, undo, room, next, talk, call, restart, git } = await withParts(15)
  const before = await talk.messages()
  const { tokens, strategies } = await room()
  const { tokensAfter } = strategies.find(({ strategy }) => strategy === 'sliding_window')

  expect(await compact('sliding_window')).toEqual({ tokensBefore: tokens, tokensAfter })
  expect(tokensAfter).toBeLessThan(tokens)
  expect(await compact('sliding_window')).toEqual({ tokensBefore: tokensAfter, tokensAfter })
  expect((await talk.messages()).slice(0, -1)).toEqual(before)
  expect(git('show', '--format=%an', 'HEAD')).toMatch(
    /^Croft[^]+compactions\/[^]+Ada made room.*sliding_window/,
  )

  await restart()
  expect((await next()).match(/Part \d+/g).join()).toMatch(/^Part 0,Part 5,.*Part 14$/)
  const branch = await call('conversations.branch', {
    id: talk.id,
    before: (await talk.messages()).at(-2).id,
  })
  expect(await call('conversations.room', { id: branch.id })).toMatchObject({
    tokens: tokensAfter,
    canUndo: true,
  })

  await compact('sliding_window')
  await undo()
  expect(await next()).toMatch(/Part 0[^P]+Part 5/)
  await undo()
  expect(await next()).toContain('Part 3')
  await expect(undo()).rejects.toMatchObject({ code: 'not_found' })
})

test('microcompact clears all but the newest five file results', async () => {
  const { model, talk, fern, compact, next } = await withParts(0)
  for (let file = 0; file < 8; file++) {
    writeFileSync(join(fern.workspace, `${file}.txt`), `${prose(200)} end${file}`)
    model.script({ calls: [{ name: 'Read', input: { file_path: `${file}.txt` } }] })
  }
  await talk.say('Read them.')
  await compact('microcompact')
  expect((await next()).match(/end\d/g)).toEqual(['end3', 'end4', 'end5', 'end6', 'end7'])
})

test.for(['summary', 'sliding_reflect'])(
  '%s reads all that goes, in smaller pieces after an overflow',
  async (strategy) => {
    const { model, compact, next } = await withParts(30, { tokens: 200 })
    const read = []
    model.always((request) => {
      if (sent(request).length > 9000)
        return { status: 400, body: { error: { message: 'The prompt is too long.' } } }
      read.push(sent(request))
      return `No headings, only record ${read.length}.`
    })
    await compact(strategy)

    for (let part = 0; part < 20; part++) expect(read.join()).toContain(`Part ${part}:`)
    expect(read.at(-1)).toContain(`only record ${read.length - 1}.`)
    model.always('Very well.')
    expect(await next()).toMatch(new RegExp(`Part 0[^P]+only record ${read.length}\\.[^P]+Part 20`))
  },
)

test('nothing is left out on the strength of a summary that is empty, cut off or failed', async () => {
  const { model, compact, next, room } = await withParts(13)
  for (const answer of [' ', { text: 'Intent: to', truncated: true }, { status: 400 }]) {
    model.always(answer)
    await expect(compact('summary')).rejects.toThrow('nothing was left out')
  }
  model.always('Very well.')
  expect([(await room()).canUndo, await next()]).toEqual([
    false,
    expect.stringContaining('Part 1:'),
  ])
})

test('an agent is warned as its window fills, and makes room in the midst of its turn', async () => {
  const { model, talk, room } = await withParts(0, { provider: { contextWindow: 5000 } })
  const warningIn = ({ system }) => /at least (\d+)% of the window/.exec(system)?.[1]
  const hasTool = ({ body }) => body.tools.some((tool) => tool.function.name === 'compact')
  while ((await room()).pressure < 1) await talk.say(prose(50))
  expect([...new Set(model.requests.map(warningIn))]).toEqual([undefined, '80', '90', '95'])
  expect(model.requests.map(hasTool)).toEqual(
    model.requests.map((request) => warningIn(request) !== undefined),
  )

  model.script({ calls: [{ name: 'compact', input: { strategy: 'summary' } }] })
  expect(await talk.say('Make room.')).toMatchObject({ state: 'done' })
  expect(await talk.results()).toMatchObject([
    { status: 'ok', text: expect.stringContaining('went from') },
  ])
  expect(warningIn(model.requests.at(-1))).toBeUndefined()
  expect(
    model.requests
      .at(-1)
      .body.messages.slice(-3)
      .map(({ role }) => role),
  ).toEqual(['user', 'assistant', 'tool'])
})

test('a summary does not keep what a person has erased', async () => {
  const { model, compact, next, call, write, talk } = await withParts(13)
  const secret = 'The spare key lies under the third flowerpot by the shed.'
  const { id } = await write('key.md', secret)
  model.script(`Facts:\n${secret}\nIt rains.`)
  await compact('summary')

  const { revision } = await call('notes.read', { id })
  await call('notes.delete', { id, expectedRevision: revision })
  expect(await next()).toMatch(/Facts:[^k]+deleted.*It rains/)
  const { confirmation } = await call('forgetting.preview', { id })
  await call('forgetting.erase', { id, confirmation })
  expect(JSON.stringify(await talk.messages())).not.toContain('flowerpot')
})
