// Runs as a process of its own: see engine-process.ts. Only from here is inference/ loaded.
import { messageOf, systemCode } from '../../base/failures.ts'
import { CroftError, type Envelope } from '../../contract/index.ts'
import type { Channel, FromEngine, JobMessage, ToEngine, Working } from './engine-protocol.ts'
import type { LoadedModel } from './inference/index.ts'

/** Each message wakes the runtime and a window, which then take a core from the model. */
const deltaEveryMs = 100

let loaded: LoadedModel | undefined
let stop = new AbortController()

const send = (message: FromEngine) => void process.send?.(message)

/** Passes on the first words at once, and later ones in batches. */
function batchingDeltas() {
  let held: { channel: Channel; text: string } | undefined
  let sentAt = -Infinity

  function flush(): void {
    if (!held) return
    send({ type: 'delta', ...held })
    held = undefined
    sentAt = performance.now()
  }

  function say(channel: Channel, text: string): void {
    if (text === '') return
    if (held?.channel !== channel) flush()
    held = { channel, text: (held?.text ?? '') + text }
    if (performance.now() - sentAt >= deltaEveryMs) flush()
  }

  return { say, flush }
}

/** node-llama-cpp is an optional dependency, which npm drops if its install script fails. */
async function loadInference() {
  try {
    return await import('./inference/index.ts')
  } catch (error) {
    if (systemCode(error) !== 'ERR_MODULE_NOT_FOUND') throw error
    throw new CroftError(
      'model_crashed',
      'The built-in engine, node-llama-cpp, is not installed.',
      {
        remedy: "Install Croft again with npm's optional packages, or connect a model server.",
      },
    )
  }
}

async function carryOut(message: JobMessage, working: Working): Promise<unknown> {
  const inference = await loadInference()
  if (message.job === 'device') return inference.findDevice()
  if (message.job === 'reply') return loaded?.reply(message.order, working)

  loaded = await inference.loadModel(message.order, working)
  return loaded.device
}

async function answer(message: JobMessage): Promise<Envelope> {
  const { say, flush } = batchingDeltas()
  function alive(): void {
    flush()
    send({ type: 'alive' })
  }

  stop = new AbortController()
  try {
    return { ok: true, value: await carryOut(message, { signal: stop.signal, alive, say }) }
  } catch (error) {
    if (error instanceof CroftError) return { ok: false, error: error.toJSON() }
    return { ok: false, error: { code: 'internal', message: messageOf(error) } }
  } finally {
    flush()
  }
}

process.on('message', (message: ToEngine) => {
  if (message.job === 'stop') stop.abort(new CroftError('interrupted', 'It was stopped.'))
  else void answer(message).then((outcome) => send({ type: 'ended', outcome }))
})

// The channel closes however the runtime ends. A plain exit would wait for the native threads.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
// Ctrl-C in a terminal reaches this process too, and what it means is for the runtime to decide.
process.on('SIGINT', () => undefined)
