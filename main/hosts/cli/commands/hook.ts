import { toCroftError } from '../../../base/failures.ts'
import { describeFailure, unwrap } from '../../../contract/index.ts'
import { parseRequest } from '../../server/index.ts'
import { connected } from '../connected.ts'
import { asAgent, command, option } from '../define.ts'
import { complain, printJson } from '../terminal.ts'
import { readText } from '../text-input.ts'

/** The one status on which every client holds a tool back, and gives its model the reason. */
const denied = 2

export const hook = command({
  usage: 'hook <client>',
  summary: "A client's pre-tool hook: pass the call on stdin through the fences, or end with 2",
  options: [asAgent(), option('--walled', 'the client runs inside the wall')],
  async run({ client, agent, walled }: { client: string; agent?: string; walled?: boolean }) {
    try {
      const event = parseRequest(await readText('-'))
      await connected({ agent }, async (connection) => {
        unwrap(await connection.call('hooks.check', { client, event, walled }))
      })
      // No opinion, so that the client still asks its person whatever it would have asked.
      printJson({})
    } catch (error) {
      complain(describeFailure(toCroftError(error)))
      process.exitCode = denied
    }
  },
})
