// The keeper of one tab. It is a process, not a thread: see keeper.ts.
import { toCroftError } from '../../../base/failures.ts'
import type { Envelope } from '../../../contract/index.ts'
import type { FromKeeper, ToKeeper } from './protocol.ts'
import { createSession } from './session/index.ts'

// Sending fails only once Croft has gone, and then this process is ending too.
const send = (message: FromKeeper) => process.send?.(message, () => undefined)
const session = createSession((status) => send({ exited: status }))

async function answer({ job, order }: ToKeeper): Promise<Envelope> {
  try {
    return { ok: true, value: await session[job](order as never) }
  } catch (error) {
    return { ok: false, error: toCroftError(error).toJSON() }
  }
}

function leave(): void {
  void session.stop(null).finally(() => process.exit())
}

process.on('message', (message: ToKeeper) => {
  void answer(message).then((reply) => send({ id: message.id, reply }))
})
process.on('disconnect', leave).on('SIGTERM', leave)
if (!process.connected) leave()
