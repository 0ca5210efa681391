import { existsSync, readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { checkDatabase, repairClosedDatabase } from '../../main/work/doctor/index.ts'
import { startHousehold } from './household.ts'

/** A household with something of most kinds, and a way to see that all of it is still there. */
export async function startLivedIn() {
  const household = await startHousehold()
  const { call, write, talkTo, model, home } = household
  await write('core/pets.md', 'A cat, who sleeps by the [[stove]].')
  await call('facts.add', { agent: 'Fern', text: 'The cat is called Miso.' })
  model.always('Rhubarb does well there.')
  const conversation = await talkTo()
  await conversation.say('What grows by the wall?')

  async function everything() {
    const found = async (query) => (await call('recall.search', { query })).hits.map(({ id }) => id)
    await call('index.settle')
    return {
      notes: await call('notes.list', { vault: 'fern' }),
      history: (await call('notes.history', { id: 'soul://fern/core/pets.md' })).entries.length,
      messages: await conversation.messages(),
      found: [await found('stove'), await found('rhubarb'), await found('Miso')],
      inbox: await household.inbox(),
    }
  }

  const keptCopies = () =>
    (existsSync(home.snapshots) ? readdirSync(home.snapshots) : []).map((name) =>
      join(home.snapshots, name),
    )

  /** With Croft closed. Gives the refusal, if there is one. The damaged bytes outlast it either way. */
  async function nameAndRepair() {
    const damaged = readFileSync(home.database)
    expect(await checkDatabase(home)).toMatchObject({ status: 'failed' })
    try {
      expect(await repairClosedDatabase(home, new Date())).toMatchObject({ subject: 'Database' })
    } catch (error) {
      expect(error).toMatchObject({ code: 'home_damaged' })
      expect(readFileSync(home.database).equals(damaged)).toBe(true)
      return error
    }
    expect(keptCopies().some((path) => readFileSync(path).equals(damaged))).toBe(true)
  }

  return { ...household, everything, keptCopies, nameAndRepair }
}
