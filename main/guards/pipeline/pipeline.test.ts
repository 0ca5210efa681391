import { existsSync, readFileSync, rmSync, symlinkSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { describe, expect, test } from 'vitest'
import { withAgent } from '../../../e2e/support/agent-at-work.ts'

import { openStore } from '../../base/store/index.ts'

const write = { file_path: 'a.txt', content: 'hello\n' }
const append = { ...write, append: true }

describe('approvals', () => {
  test('a write waits with its diff, then runs once for the first of many answers', async () => {
    const { use, call, conversation, file } = await withAgent()
    const approval = await use('Write', append)
    expect(approval).toMatchObject({
      kind: 'approval',
      agent: 'Fern',
      target: file,
      diff: expect.stringContaining('+hello'),
    })
    expect(existsSync(file)).toBe(false)

    const answers = await Promise.allSettled(
      ['allow', 'allow', 'deny'].map((answer) => call('inbox.answer', { id: approval.id, answer })),
    )

    expect(answers.map(({ reason }) => reason?.code)).toEqual([
      undefined,
      'already_answered',
      'already_answered',
    ])
    expect(await conversation.wait()).toEqual({ state: 'done', reply: 'Done.' })
    expect(readFileSync(file, 'utf8')).toBe('hello\n')
  })

  test("a denial reaches the model with the person's note", async () => {
    const { use, answer, model, file } = await withAgent()

    expect(await answer(await use('Write', write), 'deny', 'Not that file')).toMatchObject({
      status: 'refused',
    })
    expect(model.requests.at(-1).body.messages.at(-1).content).toContain('Not that file')
    expect(existsSync(file)).toBe(false)
  })

  test('an approval survives a restart, and the turn goes on', async () => {
    const { use, answer, restart, conversation, file } = await withAgent()
    const approval = await use('Write', append)
    await restart()

    expect(await answer(approval, 'allow')).toMatchObject({ status: 'ok' })
    expect(await conversation.wait()).toEqual({ state: 'done', reply: 'Done.' })
    expect(readFileSync(file, 'utf8')).toBe('hello\n')
  })

  test.each([
    ['before it ran, it runs at the next start', 'waiting', 'ok', true],
    ['while it ran, it is never run again', 'running', 'interrupted', false],
  ])('if Croft died after a yes and %s', async (_moment, state, status, isWritten) => {
    const { use, restart, home, conversation, inbox, file } = await withAgent()
    await use('Write', append)

    await restart(() => {
      const store = openStore(home)
      store.run("UPDATE inbox_items SET state = 'answered', answer = 'allow'")
      store.run('UPDATE actions SET state = ?', state)
      store.close()
    })

    expect(await conversation.wait()).toMatchObject({ state: isWritten ? 'done' : 'failed' })
    expect(await conversation.results()).toMatchObject([{ status }])
    expect([existsSync(file), await inbox()]).toEqual([isWritten, []])
  })

  test('a message typed while it waits joins after the answer', async () => {
    const { use, answer, conversation, model } = await withAgent()
    const approval = await use('Write', write)
    expect(await conversation.say('and then this')).toEqual({ state: 'waiting' })

    await answer(approval, 'allow')
    expect(model.requests.at(-1).body.messages.slice(-2)).toMatchObject([
      { role: 'tool' },
      { content: 'and then this' },
    ])
  })

  test('stopping withdraws it', async () => {
    const { use, call, conversation, inbox, file } = await withAgent()
    const { id } = await use('Write', write)
    await call('conversations.stop', { id: conversation.id })

    await expect(call('inbox.answer', { id, answer: 'allow' })).rejects.toMatchObject({
      code: 'already_answered',
    })
    expect(await conversation.wait()).toEqual({ state: 'stopped' })
    expect([await inbox(), existsSync(file)]).toEqual([[], false])
  })

  test('the guards run again after a yes', async () => {
    const { use, answer, set, vaultPath, file } = await withAgent()
    const linked = await use('Write', write)
    symlinkSync(vaultPath('Fern.md'), file)
    expect(await answer(linked, 'allow')).toMatchObject({
      status: 'refused',
      error: { code: 'fenced' },
    })

    rmSync(file)
    const switchedOff = await use('Write', write)
    await set({ tools: { Write: false } })
    expect(await answer(switchedOff, 'allow')).toMatchObject({ error: { code: 'forbidden' } })
  })

  test('a yes does not cover a diff that has changed since', async () => {
    const { use, answer, inbox, file } = await withAgent()
    const approval = await use('Write', write)
    writeFileSync(file, 'typed meanwhile\n')

    await answer(approval, 'allow')

    expect(readFileSync(file, 'utf8')).toBe('typed meanwhile\n')
    expect(await inbox()).toMatchObject([{ diff: expect.stringContaining('-typed meanwhile') }])
  })
})

describe('what is asked', () => {
  test('with "workspace", the workspace is free and all else still asks', async () => {
    const { use, answer, set, outside } = await withAgent()
    await set({ approvals: 'workspace' })

    expect(await use('Write', write)).toMatchObject({ status: 'ok' })
    expect(await use('Grep', { pattern: 'hello' })).toMatchObject({ status: 'ok' })
    const read = await use('Read', { file_path: join(outside, 'diary.txt') })
    expect(await answer(read, 'allow')).toMatchObject({
      text: expect.stringContaining('private words'),
    })
    expect(await use('Write', { ...write, file_path: join(outside, 'b.txt') })).toMatchObject({
      kind: 'approval',
    })
  })

  test('an edit cannot be used to guess at a file that may not be read', async () => {
    const { use, outside } = await withAgent()
    const guess = {
      file_path: join(outside, 'diary.txt'),
      old_string: 'wrong guess',
      new_string: 'x',
    }

    expect(await use('Edit', guess)).toMatchObject({
      kind: 'approval',
      reason: expect.stringContaining('likely to fail'),
    })
  })

  test('a granted folder is read unasked by its role, and a missing role fails by name', async () => {
    const { use, set, call, outside } = await withAgent()
    const missing = { code: 'not_found', message: expect.stringContaining('diaries') }
    await expect(set({ folders: ['diaries'] })).rejects.toMatchObject(missing)
    expect(await use('Read', { file_path: 'folder://diaries/diary.txt' })).toMatchObject({
      error: missing,
    })

    await call('folders.set', { role: 'Diaries', path: outside })
    await set({ folders: ['diaries'] })
    expect(await use('Read', { file_path: 'folder://diaries/diary.txt' })).toMatchObject({
      status: 'ok',
    })

    rmSync(outside, { recursive: true })
    await expect(call('folders.resolve', { role: 'diaries' })).rejects.toMatchObject(missing)
  })

  test('a write to the shared vault asks, by the tool and by a method', async () => {
    const { use, answer, as, call, inbox } = await withAgent()
    const id = 'soul://shared/core/house.md'
    await answer(await use('soul_vault', { action: 'append', note: id, text: 'one' }), 'allow')

    await expect(as('Fern')('notes.append', { id, text: 'two' })).rejects.toMatchObject({
      code: 'approval_needed',
    })
    expect((await call('notes.read', { id })).text).toMatch(/one$/)
    await answer((await inbox())[0], 'allow')
    expect((await call('notes.history', { id })).entries.map(({ author }) => author)).toEqual([
      'Fern',
      'Fern',
    ])
  })
})

describe('fences and toggles', () => {
  test('no file tool reaches a vault or the home, and nobody is asked', async () => {
    const { use, inbox, vaultPath, home } = await withAgent()
    const file_path = vaultPath('Fern.md')
    const edit = { old_string: 'Fern', new_string: 'x' }
    const calls = [
      ['Read', { file_path }],
      ['Read', { file_path: 'soul://fern/Fern.md' }],
      ['Write', { file_path: vaultPath('core/new.md'), content: 'x' }],
      ['Edit', { file_path, ...edit }],
      ['MultiEdit', { file_path, edits: [edit] }],
      ['NotebookEdit', { notebook_path: vaultPath('a.ipynb'), cell_id: '0', new_source: 'x' }],
      ['Glob', { pattern: '**/*.md', path: dirname(home.root) }],
      ['Grep', { pattern: 'Fern', path: vaultPath() }],
    ]

    for (const [name, input] of calls) {
      expect(await use(name, input), name).toMatchObject({
        status: 'refused',
        text: expect.stringContaining('soul_vault'),
      })
    }
    expect(await use('Read', { file_path: home.database })).toMatchObject({
      error: { code: 'fenced' },
    })
    expect(await inbox()).toEqual([])
  })

  test("a person's folder grant cannot open a vault either", async () => {
    const { call, vaultPath, folder } = await withAgent()
    for (const path of [vaultPath('core'), folder]) {
      await expect(call('folders.set', { role: 'notes', path })).rejects.toMatchObject({
        code: 'fenced',
      })
    }
  })

  test("Read admits the door's reads, and Write or Edit its writes", async () => {
    const { use, set, as, model } = await withAgent()
    const statuses = async () => [
      (await use('soul_vault', { action: 'read', note: 'Fern.md' })).status,
      (await use('soul_vault', { action: 'append', note: 'a.md', text: 'x' })).status,
    ]
    const offered = () => model.requests.at(-1).body.tools.map((tool) => tool.function.name)

    await set({ tools: { Read: false, Write: false } })
    expect(await statuses()).toEqual(['refused', 'ok'])
    expect(offered()).toEqual([
      'soul_vault',
      'Edit',
      'MultiEdit',
      'NotebookEdit',
      'Glob',
      'Grep',
      'Bash',
      'BashOutput',
      'KillShell',
      'schedule',
      'todo',
      'workflows',
      'claims',
      'compact',
      'WebFetch',
    ])
    await expect(as('Fern')('notes.read', { id: 'soul://fern/a.md' })).rejects.toMatchObject({
      code: 'forbidden',
    })

    await set({ tools: { Read: true, Edit: false } })
    expect(await statuses()).toEqual(['ok', 'refused'])
  })

  test('every action of soul_vault works as a model would call it', async () => {
    const { use } = await withAgent()
    const vault = async (input) => {
      const result = await use('soul_vault', input)
      expect(result.status, result.text).toBe('ok')
      return result
    }
    const note = 'soul://fern/memory/tea.md'
    const first = (await vault({ action: 'write', note, text: 'green', expected_revision: null }))
      .change.revision
    expect((await vault({ action: 'read', note })).text).toMatch(new RegExp(`${first}.*green`, 's'))
    const second = (await vault({ action: 'write', note, text: 'black', expected_revision: first }))
      .change.revision

    expect((await vault({ action: 'list' })).text).toContain(note)
    expect((await vault({ action: 'search', query: 'black' })).text).toContain(note)
    expect((await vault({ action: 'history', note })).text).toContain(first)
    await vault({ action: 'restore', note, revision: first, expected_revision: second })
    await vault({ action: 'move', note, to: 'library/tea.md', expected_revision: first })
    await vault({ action: 'delete', note: 'library/tea.md', expected_revision: first })
    expect((await vault({ action: 'status' })).text).toContain('2 notes')
    expect((await vault({ action: 'audit' })).text).toBe('6 of 6 commits verified, 0 problems.')
  })
})
