import { readdirSync, readFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect } from 'vitest'
import { startHousehold } from './household.ts'

/** A household whose model calls the tools of servers. */
export async function startToolHousehold() {
  const household = await startHousehold()
  const { call, model, inbox, talkTo, folder } = household

  /** Has the model call a tool, and allows it if a person is asked. */
  async function begin(name, input = {}, agent = 'Fern') {
    const talk = await talkTo(agent)
    model.always(({ body }) =>
      body.messages.at(-1).role === 'tool' ? 'Done.' : { calls: [{ name, input }] },
    )
    const wasAsked = (await talk.say('Go on.')).state === 'waiting'
    const answering =
      wasAsked && call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
    return { talk, wasAsked, answering }
  }

  async function finish({ talk, wasAsked, answering }) {
    await answering
    expect(await talk.wait()).toMatchObject({ state: 'done', reply: 'Done.' })
    return { ...(await talk.results())[0], wasAsked }
  }

  return {
    ...household,
    begin,
    finish,
    use: async (name, input?, agent?) => finish(await begin(name, input, agent)),
    add: async (mcpServers, agents = ['Fern']) =>
      (await call('toolServers.add', { config: { mcpServers }, agents })).added,
    servers: async () => (await call('toolServers.list')).servers,
    offered: () =>
      model.requests
        .at(-1)
        .body.tools.map((tool) => tool.function)
        .filter(({ name }) => name.startsWith('mcp__')),
    /** Whether any process still has this household's script on its command line. */
    isRunning: () =>
      readdirSync('/proc').some((pid) => commandLineOf(pid).includes(join(folder, 'scripts'))),
  }
}

function commandLineOf(pid) {
  try {
    return readFileSync(`/proc/${pid}/cmdline`, 'utf8')
  } catch {
    return ''
  }
}
