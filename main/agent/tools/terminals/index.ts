import type { Caller, Handlers } from '../../../base/caller.ts'
import { createQueue } from '../../../base/queue.ts'
import { excerpt } from '../../../base/text.ts'
import {
  CroftError,
  type Parsed,
  terminalLimits,
  type TerminalOutput,
  type TerminalTab,
} from '../../../contract/index.ts'
import type { Actor } from '../../../guards/pipeline/index.ts'
import { browse } from './browse.ts'
import { type Order, type TerminalNeeds, willBeWalled, withoutClosed } from './launches.ts'
import type { Look } from './protocol.ts'
import { openTab, type Tab } from './tab.ts'

export interface Terminals {
  handlers: Handlers<`terminals.${string}`>
  /** Opens a walled tab that is kept apart from some folders. */
  openApart(order: Order, look: Look): Promise<TerminalTab>
  /** A person's tabs that start in that folder. */
  tabsIn(caller: Caller, cwd: string): TerminalTab[]
  /**
   * An agent without the grants that a running tab is kept apart from. A program in that tab holds
   * the agent's token, and so could otherwise reach them through Croft's own tools.
   */
  narrow(actor: Actor): Actor
  /** Ends every tab's processes, and answers the calls that wait on them. */
  close(): Promise<void>
}

type Opening = Parsed<'terminals.open'> & { path?: string }

export function createTerminals(needs: TerminalNeeds): Terminals {
  const { agents, events, fence, folders, wall } = needs
  const tabs = new Map<string, Tab>()
  /** For each viewer that waits, what ends its wait. */
  const waits = new Map<string, () => void>()
  /** Tabs start and close one at a time, so none slips past the limit or outlives Croft. */
  const changes = createQueue()
  let isClosed = false

  const tabsOf = ({ person }: Caller) =>
    [...tabs.values()].filter(({ order }) => order.caller.person.id === person.id)

  function find(caller: Caller, id: string): Tab {
    const tab = tabsOf(caller).find((each) => each.id === id)
    if (tab) return tab
    throw new CroftError('not_found', `There is no terminal tab "${excerpt(id, 40)}".`, {
      remedy: 'Tabs end when Croft does. See croft terminals list.',
    })
  }

  function change<Result>({ person }: Caller, job: () => Promise<Result>): Promise<Result> {
    return changes.run(async () => {
      if (isClosed) throw new CroftError('runtime_unavailable', 'Croft is closing.')
      const result = await job()
      events.announce(person.id, { type: 'terminals.changed' })
      return result
    })
  }

  function requireRoom(caller: Caller): void {
    if (tabsOf(caller).length < terminalLimits.tabs) return
    const message = `You have ${terminalLimits.tabs} terminal tabs, which is the most.`
    throw new CroftError('busy', message, { remedy: 'Close one.' })
  }

  async function open(input: Opening, person: Caller): Promise<TerminalTab> {
    const { client, args, path, columns, rows, colours } = input
    const caller = agents.narrow(person, input.agent)
    if (client === undefined && args.length > 0) {
      throw new CroftError(
        'invalid_input',
        'Arguments are for an outside agent, and none is named.',
      )
    }
    requireRoom(person)
    const walled = await willBeWalled(wall, caller, input.withoutWall)

    if (path !== undefined) await needs.addProject(person, await folders.admit(path))
    const granted = path === undefined ? undefined : await folders.grant(caller, path)
    const order = { caller, client, args, folder: granted?.role ?? input.folder }
    const tab = await openTab(needs, order, { look: { columns, rows, colours }, walled })
    tabs.set(tab.id, tab)
    return tab.describe()
  }

  async function read(input: Parsed<'terminals.read'>, caller: Caller): Promise<TerminalOutput> {
    const { id, after, waitMs, viewer } = input
    const reading = find(caller, id).keeper().run('read', { after, waitMs })
    if (viewer === undefined) return reading

    const key = `${caller.person.id} ${viewer}`
    waits.get(key)?.()
    if (after === undefined) return reading

    const replaced = Promise.withResolvers<TerminalOutput>()
    const stopWaiting = () => replaced.resolve({ data: '', offset: after, isLast: false })
    waits.set(key, stopWaiting)
    try {
      return await Promise.race([reading, replaced.promise])
    } finally {
      if (waits.get(key) === stopWaiting) waits.delete(key)
    }
  }

  return {
    openApart: (order, look) =>
      change(order.caller, async () => {
        requireRoom(order.caller)
        const tab = await openTab(needs, order, { look, walled: true })
        tabs.set(tab.id, tab)
        return tab.describe()
      }),

    tabsIn: (caller, cwd) =>
      tabsOf(caller)
        .map((tab) => tab.describe())
        .filter((tab) => tab.cwd === cwd),

    narrow(actor) {
      const closed = tabsOf(actor.caller).flatMap((tab) => {
        const { caller, apart } = tab.order
        const isRunning =
          apart && caller.agent.id === actor.caller.agent.id && !tab.describe().ending
        return isRunning ? apart.closed : []
      })
      return closed.length > 0 ? withoutClosed(actor, closed) : actor
    },

    handlers: {
      'terminals.list': (_input, caller) => ({ tabs: tabsOf(caller).map((tab) => tab.describe()) }),
      'terminals.open': (input, caller) => change(caller, () => open(input, caller)),
      'terminals.openFolder': (input, caller) => change(caller, () => open(input, caller)),
      'terminals.browse': ({ path }) => browse(fence, path),

      async 'terminals.read'(input, caller) {
        try {
          return await read(input, caller)
        } catch (error) {
          // A tab that was closed meanwhile is not found, rather than broken.
          find(caller, input.id)
          throw error
        }
      },

      'terminals.text': async ({ id }, caller) => ({
        text: await find(caller, id).keeper().run('text', null),
      }),

      async 'terminals.write'({ id, data, binary }, caller) {
        const tab = find(caller, id)
        if (tab.describe().ending) {
          throw new CroftError('read_only', 'That tab has ended.', { remedy: 'Start it again.' })
        }
        await tab.keeper().run('write', { data, binary })
        return {}
      },

      async 'terminals.resize'({ id, ...look }, caller) {
        await find(caller, id).resize(look)
        return {}
      },

      'terminals.restart': ({ id, withoutWall }, caller) =>
        change(caller, async () => {
          const tab = find(caller, id)
          await tab.restart(await willBeWalled(wall, tab.order.caller, withoutWall))
          return tab.describe()
        }),

      'terminals.close': ({ id }, caller) =>
        change(caller, async () => {
          const tab = find(caller, id)
          tabs.delete(id)
          await tab.close()
          return {}
        }),
    },

    async close() {
      isClosed = true
      await changes.drained()

      const closing = [...tabs.values()]
      tabs.clear()
      await Promise.all(closing.map((tab) => tab.close()))
    },
  }
}
