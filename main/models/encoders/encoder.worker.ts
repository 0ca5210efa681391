// Runs as a process of its own: see encoder-process.ts. Only from here is inference/ loaded.
import { toCroftError } from '../../base/failures.ts'
import { CroftError, type Envelope } from '../../contract/index.ts'
import { type LoadedModel, loadModel, loadRuntime } from './inference/session.ts'
import type { FromProcess, JobMessage, Jobs, SealedModel, ToProcess } from './protocol.ts'

const loaded = new Map<string, LoadedModel>()
const wanted = new Set<number>()
const waiting = { urgent: [] as (() => void)[], patient: [] as (() => void)[] }
let isBusy = false

/** One text is read at a time, so an urgent one waits for no more than that. */
async function inTurn<Result>(isUrgent: boolean, step: () => Promise<Result>): Promise<Result> {
  const line = isUrgent ? waiting.urgent : waiting.patient
  const turn = new Promise<void>((resolve) => line.push(resolve))
  if (!isBusy) callNext()

  await turn
  try {
    return await step()
  } finally {
    // By then this job has asked for its next turn, and new messages have been heard.
    setImmediate(callNext)
  }
}

function callNext(): void {
  const next = waiting.urgent.shift() ?? waiting.patient.shift()
  isBusy = next !== undefined
  next?.()
}

async function modelOf(model: SealedModel): Promise<LoadedModel> {
  const ready = loaded.get(model.path) ?? (await loadModel(model))
  loaded.set(model.path, ready)
  return ready
}

async function read(id: number, { model, readings, isUrgent }: Jobs['read']['order']) {
  const results: Float32Array[] = []
  for (const reading of readings) {
    if (!wanted.has(id)) throw new CroftError('interrupted', 'It was stopped.')
    results.push(await inTurn(isUrgent, async () => (await modelOf(model))(reading)))
  }
  return results
}

async function carryOut({ id, job, order }: JobMessage): Promise<unknown> {
  if (job === 'read') return read(id, order)

  const { env } = await loadRuntime()
  if (job === 'probe') return env.versions.common
  const { convert } = await import('./inference/conversion.ts')
  return convert(order.folder, order.head)
}

async function answer(message: JobMessage): Promise<Envelope> {
  wanted.add(message.id)
  try {
    return { ok: true, value: await carryOut(message) }
  } catch (error) {
    return { ok: false, error: toCroftError(error).toJSON() }
  } finally {
    wanted.delete(message.id)
  }
}

process.on('message', (message: ToProcess) => {
  const { id } = message
  if (message.job === 'stop') wanted.delete(id)
  else void answer(message).then((outcome) => process.send?.({ id, outcome } satisfies FromProcess))
})

// As for the chat engine: the runtime decides what Ctrl-C means, and its end is this one's too.
process.on('disconnect', () => process.kill(process.pid, 'SIGKILL'))
process.on('SIGINT', () => undefined)
