// The soak's work with agents: turns, approvals, schedules and compactions.
import assert from 'node:assert/strict'
import { existsSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { chatGptConversation, writeFiles } from '../exports.ts'
import { createEffects, createRegister } from './effects.ts'
import type { Activity, Stage } from './index.ts'
import { noteAt } from './memory.ts'

const reply = 'Here you are.'
const journal = 'soul://fern/journal/marks.md'

/** It calls its tools once for each mark, so that any second effect is Croft's doing. */
export function createModelScript() {
  const heard = new Set<string>()

  return ({ body }) => {
    const [, verb, mark] = /(Keep|Run) (mark\d+x)/.exec(JSON.stringify(body.messages.at(-1))) ?? []
    if (!mark || !body.tools || heard.has(mark)) return reply

    heard.add(mark)
    const bash = { name: 'Bash', input: { command: `echo ${mark} >> trail; sleep 0.03` } }
    const note = { name: 'soul_vault', input: { action: 'append', note: journal, text: mark } }
    return { calls: verb === 'Keep' ? [bash, note] : [bash] }
  }
}

function trailIn(workspace: string): string {
  const path = join(workspace, 'trail')
  return existsSync(path) ? readFileSync(path, 'utf8') : ''
}

/** Once its turn has ended or waits. Every call of an ended turn has exactly one result. */
async function transcriptOf({ call }: Stage, id: string) {
  const { state } = await call('conversations.wait', { id })
  const blocks = (await call('conversations.read', { id })).messages.flatMap(({ blocks }) => blocks)
  const ofType = (type) => blocks.filter((block) => block.type === type)
  const results = ofType('tool_result')
  if (state !== 'waiting') {
    const calls = ofType('tool_call').map((each) => each.id)
    assert.deepEqual(results.map(({ callId }) => callId).sort(), calls.sort(), `calls of ${id}`)
  }
  return { state, results, texts: ofType('text').map(({ text }) => text) }
}

export function turns(stage: Stage): Activity {
  const { call, newMark, workspace } = stage
  const effects = { Bash: createEffects('a command'), soul_vault: createEffects(journal) }
  const begun = []

  return {
    async step() {
      const mark = newMark()
      const { id } = await call('conversations.create', { agent: 'Fern' })
      const turn = { id, mark, isSent: false, isDone: false, isChecked: false }
      begun.push(turn)
      for (const each of Object.values(effects)) each.possible(mark)

      await call('conversations.send', { id, text: `Keep ${mark}` })
      turn.isSent = true
      assert.deepEqual(await call('conversations.wait', { id }), { state: 'done', reply })
      turn.isDone = true
      for (const each of Object.values(effects)) each.certain(mark)
    },

    async check(isLast) {
      for (const turn of begun.filter(({ isChecked }) => isLast || !isChecked)) {
        const { id, mark, isSent, isDone } = turn
        turn.isChecked = true
        if (!isSent && (await call('conversations.read', { id })).state === null) continue

        const { results, texts } = await transcriptOf(stage, id)
        assert.deepEqual(texts, [`Keep ${mark}`, ...(isDone || texts.length > 1 ? [reply] : [])])
        for (const { name, status } of results) if (status === 'ok') effects[name].certain(mark)
      }
      effects.Bash.check(trailIn(workspace))
      effects.soul_vault.check((await noteAt(stage, journal))?.text ?? '')
    },
  }
}

export async function approvals(stage: Stage): Promise<Activity> {
  const { call, random, newMark } = stage
  const { workspace } = await call('agents.create', { name: 'Moss' })
  const effects = createEffects('an approved command')
  const begun = []
  const itemsOf = async ({ id }) =>
    (await call('inbox.list')).items.filter(({ conversationId }) => conversationId === id)

  async function answer(asked, item) {
    asked.answer = random.chance(0.7) ? 'allow' : 'deny'
    if (asked.answer === 'allow') effects.possible(asked.mark)
    await call('inbox.answer', { id: item.id, answer: asked.answer })
    asked.isAnswered = true
    assert.equal((await call('conversations.wait', asked)).state, 'done')
    if (asked.answer === 'allow') effects.certain(asked.mark)
  }

  async function settle(asked) {
    if ((await call('conversations.read', asked)).state === null) return
    const { state, results } = await transcriptOf(stage, asked.id)
    const items = await itemsOf(asked)
    assert.equal(items.length, Number(state === 'waiting'), `approvals of ${asked.mark}`)
    if (asked.isAnswered) assert.equal(items.length, 0, `the answer on ${asked.mark} is lost`)
    if (asked.isWaiting && !asked.answer) assert.ok(items[0], `${asked.mark} is no longer asked`)

    if (items[0]) {
      effects.forbidden(asked.mark)
      effects.check(trailIn(workspace))
      return answer(asked, items[0])
    }
    if (!asked.answer) return
    const outcomes = asked.answer === 'allow' ? ['ok', 'interrupted'] : ['refused']
    assert.ok(outcomes.includes(results[0].status), `${asked.answer}: ${results[0].text}`)
    if (results[0].status === 'ok') effects.certain(asked.mark)
  }

  return {
    async step() {
      const { id } = await call('conversations.create', { agent: 'Moss' })
      const asked = { id, mark: newMark(), isWaiting: false }
      begun.push(asked)
      effects.forbidden(asked.mark)

      const text = `Run ${asked.mark}`
      assert.equal((await call('conversations.send', { id, text, wait: true })).state, 'waiting')
      asked.isWaiting = true
      // Some wait until after the kill.
      if (random.chance(0.8)) await answer(asked, (await itemsOf(asked))[0])
    },

    async check() {
      for (const asked of begun.splice(0)) await settle(asked)
      effects.check(trailIn(workspace))
    },
  }
}

export function schedules(stage: Stage): Activity {
  const { call, random, newMark, workspace } = stage
  const effects = createEffects('a scheduled command')
  const acknowledged = new Set<string>()

  async function endedRuns(id: string) {
    for (let tries = 0; tries < 2400; tries++) {
      const { runs } = await call('schedules.runs', { id })
      if (runs.length > 0 && runs.every(({ state }) => state !== 'running')) return runs
      await sleep(25)
    }
    assert.fail(`the schedule ${id} never ran to an end`)
  }

  return {
    async step() {
      const name = newMark()
      const at = new Date(Date.now() + random.below(200)).toISOString()
      const kind = random.chance(0.3) ? 'reminder' : 'prompt'
      effects.possible(name)
      const prompt = `Run ${name}`
      const { id } = await call('schedules.create', { agent: 'Fern', kind, name, prompt, at })
      acknowledged.add(name)
      await endedRuns(id)
    },

    async check() {
      for (const { id, name } of (await call('schedules.list')).schedules) {
        const runs = await endedRuns(id)
        assert.equal(runs.length, 1, `${name} fired ${runs.length} times`)
        if (runs[0].conversationId) {
          const { results, texts } = await transcriptOf(stage, runs[0].conversationId)
          assert.equal(texts.filter((text) => text.includes(name)).length, 1, `wakes of ${name}`)
          if (results[0]?.status === 'ok') effects.certain(name)
        }
        await call('schedules.delete', { id })
        acknowledged.delete(name)
      }
      assert.deepEqual([...acknowledged], [], 'schedules are lost')
      effects.check(trailIn(workspace))
    },
  }
}

export async function compactions({ call, random, folder }: Stage): Promise<Activity> {
  const said = Array.from({ length: 60 }, (_, index) =>
    `Line ${index}. ${'So it goes. '.repeat(9)}`.trim(),
  )
  const files = { 'conversations.json': [chatGptConversation('long', said)] }
  const path = writeFiles(join(folder, 'long'), files)
  await call('imports.start', { path, agent: 'Fern', wait: true })
  const [{ id }] = (await call('conversations.list', { query: 'About long' })).conversations
  /** Each compaction and each undoing adds one line, so an odd count is a compaction in force. */
  const lines = createRegister('the count of compactions', 0)

  return {
    step: () =>
      lines.change(lines.current() + 1, () => {
        if (lines.current() % 2 === 1) return call('conversations.undoCompaction', { id })
        const strategy = random.pick(['sliding_window', 'sliding_reflect', 'summary'])
        return call('conversations.compact', { id, strategy })
      }),

    async check() {
      const blocks = (await call('conversations.read', { id })).messages.flatMap((m) => m.blocks)
      const texts = blocks.filter(({ type }) => type === 'text').map(({ text }) => text)
      assert.deepEqual(texts, said)
      lines.check(blocks.filter(({ type }) => type === 'compaction').length)
      assert.equal((await call('conversations.room', { id })).canUndo, lines.current() % 2 === 1)
    },
  }
}
