// The home of a large household after some years: five people, twenty agents, 100,000 notes and
// 10,000 conversations.
import assert from 'node:assert/strict'
import { join } from 'node:path'
import { httpCalls } from '../e2e/support/croft-process.ts'
import { homeAt } from '../main/base/home/index.ts'
import { openStore } from '../main/base/store/index.ts'
import { createArrivals } from '../main/records/conversations/arrivals.ts'
import { sentenceOf } from './corpus.js'
import { commitInBulk } from './homes.js'

const trees =
  'Alder Ash Aspen Beech Birch Box Cedar Elder Elm Fir Hazel Holly Larch Lime Maple Oak Pine Rowan Willow Yew'.split(
    ' ',
  )

export const people = ['Ada', 'Ben', 'Cleo', 'Dev', 'Edith'].map((name, index) => ({
  name,
  agents: trees.slice(index * 4, index * 4 + 4),
}))

/** Real households are uneven, and the largest vault is the one that hurts. */
const notesOf = (agent) => (agent === 'Alder' ? 43_000 : 3000)
const conversationsOf = (agent) => (agent === 'Alder' ? 4300 : 300)
const messagesEach = 12

export const longTitle = 'Ten thousand messages'

export async function serveHome(croft, root, env = {}) {
  const running = croft.start(['serve', '--port', '0', '--json'], { CROFT_HOME: root, ...env })
  const { url, token } = JSON.parse((await running.printed(/^.*\n/))[0])
  return { ...running, url, token, ...httpCalls(url, token) }
}

export async function signIn(served, name) {
  const { token } = await served.call('people.signIn', { name })
  return { token, ...httpCalls(served.url, token) }
}

export async function buildBigHome(croft, root) {
  let served = await serveHome(croft, root)
  await addHousehold(served)
  await served.stop()

  const store = openStore(homeAt(root))
  const agents = store.all(
    `SELECT agents.name, agents.id AS agentId, agents.person_id AS personId, vaults.name AS vault
     FROM agents JOIN vaults ON agent_id = agents.id`,
  )
  for (const [index, { name, vault, ...owner }] of agents.entries()) {
    commitInBulk(store, join(root, 'vaults', vault), vault, notesOf(name))
    for (let number = 0; number < conversationsOf(name); number++)
      addConversation(store, owner, index * 10_000 + number, messagesEach)
  }
  addLongConversation(
    store,
    agents.find(({ name }) => name === people[0].agents[0]),
  )
  store.close()

  served = await serveHome(croft, root)
  for (const { name, agents: own } of people) {
    const { token } = await signIn(served, name)
    // Through the command, since fetch gives up on an answer after five minutes.
    async function call(method, input) {
      const env = { CROFT_HOME: root, CROFT_TOKEN: token }
      const { status, stdout, stderr } = await croft.run(['call', method, JSON.stringify(input)], {
        env,
      })
      assert.equal(status, 0, stdout + stderr)
    }
    for (const { vault } of agents.filter((agent) => own.includes(agent.name)))
      await call('vaults.reindex', { vault })
    await call('index.settle', {})
  }
  await served.stop()
}

async function addHousehold(served) {
  await served.call('home.setUp', { name: people[0].name })
  for (const { name } of people.slice(1)) await served.call('people.add', { name, role: 'adult' })
  for (const { name, agents } of people) {
    const { call } = await signIn(served, name)
    for (const agent of agents) await call('agents.create', { name: agent })
  }
}

/** Stores a conversation as an import would, an hour before the one numbered next. */
function addConversation(store, owner, seed, count, textOf = plainMessage) {
  const arrivals = createArrivals(store)
  const at = new Date(Date.now() - (10_000 - (seed % 10_000)) * 3_600_000).toISOString()
  return store.unsyncedTransaction(() => {
    const id = arrivals.create(owner, sentenceOf(seed, 5), at)
    for (let place = 0; place < count; place++) {
      const blocks = JSON.stringify([{ type: 'text', text: textOf(seed * 100 + place) }])
      arrivals.append(id, { role: place % 2 ? 'assistant' : 'user', blocks, at })
    }
    return id
  })
}

const plainMessage = (seed) => sentenceOf(seed, seed % 2 ? 100 : 20)

export function addLongConversation(store, owner) {
  const id = addConversation(store, owner, 9999, 10_000, formattedMessage)
  store.run('UPDATE conversations SET title = ? WHERE id = ?', longTitle, id)
  return id
}

/** Replies differ in height and in kind, which is what makes a list hard to scroll. */
function formattedMessage(seed) {
  const lines = (count, lead) =>
    Array.from({ length: count }, (_, line) => lead + sentenceOf(seed + line, 6)).join('\n')
  if (seed % 10 === 3) return `## ${sentenceOf(seed, 3)}\n\n${lines(2 + (seed % 7), '- ')}`
  if (seed % 10 === 7) return `${sentenceOf(seed, 30)}\n\n\`\`\`js\n${lines(8, '// ')}\n\`\`\``
  return plainMessage(seed)
}
