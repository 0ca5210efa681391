import { newId } from '../../../base/ids.ts'
import { isWithin } from '../../../base/home/index.ts'
import { CroftError, type TabEnding, type TerminalTab } from '../../../contract/index.ts'
import { type Keeper, startKeeper } from './keeper.ts'
import { type Order, prepare, type Prepared, type TerminalNeeds } from './launches.ts'
import type { Look } from './protocol.ts'

export interface Tab {
  id: string
  order: Order
  describe(): TerminalTab
  keeper(): Keeper
  resize(look: Look): Promise<void>
  restart(walled: boolean): Promise<void>
  close(): Promise<void>
}

interface Run extends Prepared {
  keeper: Keeper
  ending: TabEnding | null
}

export async function openTab(
  needs: TerminalNeeds,
  order: Order,
  first: { look: Look; walled: boolean },
): Promise<Tab> {
  const { events, folders } = needs
  const { person, agent } = order.caller
  const id = newId()
  let look = first.look
  let runs = 1

  async function start(walled: boolean): Promise<Run> {
    const prepared = await prepare(needs, order, walled)
    const keeper = startKeeper()
    try {
      await keeper.run('start', { launch: prepared.launch, look })
    } catch (error) {
      await keeper.end()
      throw error
    }

    const started: Run = { ...prepared, keeper, ending: null }
    void keeper.ended.then((ending) => finish(started, ending))
    return started
  }

  function finish(ended: Run, ending: TabEnding): void {
    ended.ending ??= ending
    events.announce(person.id, { type: 'terminals.changed' })
  }

  /** A wall cannot be changed once it stands, so a folder is taken back by ending the tab. */
  function endIfGrantWithdrawn(): void {
    if (run.ending) return
    const granted = folders.grantedTo(person.id, agent.id)
    const lost = run.held.find((held) => !granted.some(({ path }) => isWithin(held.path, path)))
    if (!lost) return

    const reason = `Ended, because the folder "${lost.role}" is no longer granted to ${agent.name}.`
    finish(run, { status: null, reason })
    void run.keeper.stop()
  }

  let run = await start(first.walled)
  const unsubscribe = events.subscribe(person.id, ({ type }) => {
    if (type === 'agents.changed' || type === 'folders.changed') endIfGrantWithdrawn()
  })
  endIfGrantWithdrawn()

  return {
    id,
    order,
    describe: () => ({
      id,
      agent: agent.name,
      title: run.title,
      folder: order.folder ?? null,
      cwd: run.cwd,
      client: order.client ?? null,
      walled: run.walled,
      run: runs,
      ending: run.ending,
    }),
    keeper: () => run.keeper,
    resize(next) {
      look = { ...next, colours: next.colours ?? look.colours }
      return run.keeper.run('resize', look)
    },
    async restart(walled) {
      if (!run.ending) throw new CroftError('busy', 'That tab is still running.')

      const last = run
      run = await start(walled)
      runs += 1
      endIfGrantWithdrawn()
      await last.keeper.end()
    },
    close() {
      unsubscribe()
      return run.keeper.end()
    },
  }
}
