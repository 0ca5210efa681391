import { toCroftError } from '../../../base/failures.ts'
import { createQueue } from '../../../base/queue.ts'
import { CroftError, type Failure, type Listening, type Output } from '../../../contract/index.ts'
import type { OpenPort, SensoriumNeeds } from '../needs.ts'
import { readSetting, writeSetting } from '../settings.ts'

/** The port on which sources on the network report. It is closed until the owner opens it. */
export interface Port {
  status(): Output<'senses.sources'>['listener']
  set(listening: Listening | null): Promise<string[]>
  /** Opens it if the owner has left it open. A failure is kept for the status. */
  resume(): void
  close(): Promise<void>
}

export function createPort({ store, openPort }: SensoriumNeeds): Port {
  const changes = createQueue()
  let open: Awaited<ReturnType<OpenPort>> | undefined
  let failure: Failure | null = null

  async function moveTo(listening: Listening | null | undefined): Promise<void> {
    await open?.close()
    open = undefined
    failure = null
    if (!listening) return
    if (!openPort) throw new CroftError('unsupported', 'This Croft cannot open a port.')
    open = await openPort(listening)
  }

  const resume = () =>
    moveTo(readSetting(store, 'listening')).catch((error: unknown) => {
      failure = toCroftError(error).toJSON()
    })

  return {
    resume: () => void changes.run(resume),
    close: () => changes.run(() => moveTo(null)),

    status() {
      const listening = readSetting(store, 'listening')
      return listening ? { ...listening, urls: open?.urls ?? [], failure } : null
    },

    set: (listening) =>
      changes.run(async () => {
        try {
          await moveTo(listening)
          writeSetting(store, 'listening', listening)
        } catch (error) {
          await resume()
          throw error
        }
        return open?.urls ?? []
      }),
  }
}
