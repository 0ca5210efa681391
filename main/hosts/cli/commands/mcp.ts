import { constants } from 'node:os'
import { toCroftError } from '../../../base/failures.ts'
import { findHome } from '../../../base/home/index.ts'
import { describeFailure, type Envelope, unwrap } from '../../../contract/index.ts'
import { connect, type Connection } from '../../connection/index.ts'
import { createActing } from '../acting.ts'
import { endingSignals } from '../connected.ts'
import { asAgent, command, option, readable } from '../define.ts'
import { complain, exit } from '../terminal.ts'

/** Long enough for a burst of calls to share one opening of the home. */
const lingerMs = 1000

export const mcp = command({
  usage: 'mcp',
  summary: "Serve MCP on stdio, with one agent's rights",
  options: [asAgent(), option('--no-identity', 'keep the identity out of the instructions')],
  async run({ agent, identity }: { agent?: string; identity: boolean }) {
    const home = borrowHome(agent)
    for (const signal of endingSignals) {
      process.on(
        signal,
        () => void home.stop().finally(() => exit(128 + constants.signals[signal])),
      )
    }

    try {
      // A wrong name or token ends the command, which is where a person will look for the cause.
      unwrap(await home.call('tools.list', {}))
      const { serveMcpOnStreams } = await import('../../mcp/index.ts')
      const { stdin: input, stdout: output } = process
      await serveMcpOnStreams(home.call, { input, output, withIdentity: identity })
    } finally {
      await home.leave()
    }
  },
})

export const identity = readable({
  usage: 'identity',
  summary: 'Print the identity bundle that an outside agent is given',
  run: (call) => call('identity.read', {}),
  show: ({ text }) => text,
})

/**
 * A client keeps its server for days. If that held the home all along, croft serve could not start,
 * so where no other process owns the home it is held only around calls.
 */
function borrowHome(agent: string | undefined) {
  const acting = createActing(agent)
  let connection: Connection | undefined
  let leaving = Promise.resolve()
  let underWay = 0
  let linger: NodeJS.Timeout | undefined

  function giveBack(): Promise<void> {
    clearTimeout(linger)
    const held = connection
    connection = undefined
    return (leaving = Promise.all([leaving, held?.closeWhenIdle()]).then(
      () => undefined,
      (error: unknown) => complain(describeFailure(toCroftError(error))),
    ))
  }

  function borrow(): Connection {
    clearTimeout(linger)
    return (connection ??= connect({ home: findHome(), stay: 'passing' }))
  }

  async function signOut(): Promise<void> {
    if (acting.hasSession()) await acting.end(borrow())
  }

  async function call(method: string, input: unknown): Promise<Envelope> {
    underWay++
    const reply = await acting.over(borrow()).call(method, input)
    if (--underWay === 0) linger = setTimeout(() => void giveBack(), lingerMs)
    return reply
  }

  return {
    call,
    leave: () => signOut().then(giveBack),
    stop: () => signOut().then(() => connection?.close()),
  }
}
