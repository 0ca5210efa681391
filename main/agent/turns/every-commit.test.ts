import { execFileSync } from 'node:child_process'
import { copyFileSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { pageBytes } from '../../../e2e/support/damage.ts'
import { startHousehold } from '../../../e2e/support/household.ts'

/** Where each transaction ends in a journal: https://sqlite.org/fileformat.html#wal_file_format */
function commitsIn(journal: Buffer): number[] {
  const frameBytes = 24 + pageBytes
  const ends = []
  for (let at = 32; at + frameBytes <= journal.length; at += frameBytes)
    if (journal.readUInt32BE(at + 4) !== 0) ends.push(at + frameBytes)
  return ends
}

test('a crash after any transaction of a turn that asks leaves its question and its state agreeing', async () => {
  const { call, talkTo, model, inbox, restart, home, folder, fern } = await startHousehold()
  const conversation = await talkTo()
  await restart()
  model.script({ calls: [{ name: 'Write', input: { file_path: 'list.txt', content: 'milk' } }] })
  model.always('Here you are.')
  await conversation.say('Make a list')
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
  await conversation.wait()
  // Another process copies, since closing a file here would drop SQLite's locks.
  execFileSync('cp', ['croft.db', 'croft.db-wal', folder], { cwd: home.root })
  const journal = readFileSync(join(folder, 'croft.db-wal'))

  const states = new Set()
  for (const end of commitsIn(journal)) {
    await restart(() => {
      copyFileSync(join(folder, 'croft.db'), home.database)
      writeFileSync(`${home.database}-wal`, journal.subarray(0, end))
      rmSync(join(fern.workspace, 'list.txt'), { force: true })
    })
    if ((await conversation.messages()).length === 0) continue

    const { state } = await conversation.wait()
    const items = await inbox()
    states.add(state)
    expect(items, `${state} at ${end}`).toHaveLength(Number(state === 'waiting'))

    if (items[0]) await call('inbox.answer', { id: items[0].id, answer: 'allow' })
    await conversation.wait()
    const blocks = (await conversation.messages()).flatMap((message) => message.blocks)
    const calls = blocks.filter(({ type }) => type === 'tool_call')
    expect(await conversation.results(), `at ${end}`).toHaveLength(calls.length)
  }
  expect(states).toEqual(new Set(['failed', 'waiting', 'done']))
})
