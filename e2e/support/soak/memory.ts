// The soak's work on notes: writes, appends and imports.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { chatGptConversation, writeFiles } from '../exports.ts'
import { createEffects, createRegister } from './effects.ts'
import type { Activity, Stage } from './index.ts'

export async function noteAt({ call }: Stage, id: string) {
  try {
    return await call('notes.read', { id })
  } catch (error) {
    if (error.code === 'not_found') return undefined
    throw error
  }
}

export function writes(stage: Stage): Activity {
  const { call, random, newMark } = stage
  const notes = ['a', 'b', 'deep/c', 'deep/er/d'].map((name) => {
    const id = `soul://fern/soak/${name}.md`
    return { id, mark: createRegister(id, null), revision: null, revisions: [] }
  })

  return {
    async step() {
      const note = random.pick(notes)
      const { id, revision: expectedRevision } = note
      const text = expectedRevision && random.chance(0.2) ? null : newMark()
      await note.mark.change(text, async () => {
        const method = text === null ? 'notes.delete' : 'notes.write'
        note.revision = (await call(method, { id, text, expectedRevision })).revision ?? null
        if (note.revision) note.revisions.push(note.revision)
      })
    },

    async check() {
      const listed = (await call('notes.list', { vault: 'fern', folder: 'soak' })).notes
      for (const note of notes) {
        const { id } = note
        const read = await noteAt(stage, id)
        note.mark.check(read?.text.split('\n').at(-1) ?? null)
        note.revision = read?.revision ?? null
        assert.equal(listed.find((each) => each.id === id)?.revision, read?.revision)
        if (!read) continue

        const query = note.mark.current()
        const { hits } = await call('notes.search', { query, mode: 'keyword' })
        assert.equal(hits[0]?.id, id, `${query} is not found`)
        const { entries } = await call('notes.history', { id })
        const kept = new Set(entries.map(({ revision }) => revision))
        assert.equal(kept.size - Number(kept.has(null)), entries.filter((e) => e.revision).length)
        for (const revision of note.revisions) assert.ok(kept.has(revision), `${id} lost history`)
      }
    },
  }
}

export function appends(stage: Stage): Activity {
  const id = 'soul://shared/list.md'
  const lines = createEffects(id)

  return {
    async step() {
      const text = stage.newMark()
      lines.possible(text)
      await stage.call('notes.append', { id, text })
      lines.certain(text)
    },
    check: async () => lines.check((await noteAt(stage, id))?.text ?? ''),
  }
}

export async function imports({ call, random, newMark, folder }: Stage): Promise<Activity> {
  await call('agents.create', { name: 'Ivy' })
  const begun = []
  const start = ({ path }) => call('imports.start', { path, agent: 'Ivy', wait: true })

  async function namesIn({ mark, isChat }) {
    const limit = 1000
    if (!isChat) {
      const { notes } = await call('notes.list', { vault: 'ivy', folder: `library/${mark}`, limit })
      return notes.map(({ id }) => id)
    }
    const { conversations } = await call('conversations.list', { agent: 'Ivy', query: mark, limit })
    return conversations.map(({ title }) => title)
  }

  return {
    async step() {
      const [mark, isChat] = [newMark(), random.chance(0.5)]
      // More than fifty notes are indexed in slices.
      const count = random.chance(0.2) ? 60 : 5
      const names = Array.from({ length: count }, (_, index) => `${mark}-${index}`)
      const chats = names.map((name) => chatGptConversation(name, ['Hello', 'Good day']))
      const files = isChat
        ? { 'conversations.json': chats }
        : Object.fromEntries(names.map((name) => [`${mark}/${name}.md`, name]))

      const job = { mark, isChat, count, path: writeFiles(join(folder, mark), files), state: '' }
      begun.push(job)
      job.state = (await start(job)).state
      assert.equal(job.state, 'done')
    },

    async check(isLast) {
      for (const job of begun.filter(({ state }) => isLast || state !== 'checked')) {
        // The manual's remedy for one that was cut off. It must add the rest and nothing twice.
        if (job.state === '') assert.equal((await start(job)).state, 'done')
        const names = await namesIn(job)
        assert.deepEqual([names.length, new Set(names).size], [job.count, job.count], job.mark)
        job.state = 'checked'
      }
    },
  }
}
