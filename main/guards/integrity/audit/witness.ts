import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { replaceFile } from '../../../base/durable-files.ts'
import { unlessMissing } from '../../../base/failures.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { createQueue } from '../../../base/queue.ts'
import { CroftError } from '../../../contract/index.ts'
import { type Head, headOf } from './appending.ts'

/** The chain's newest link, kept outside the database, since a chain cannot see its own end go. */
export interface Witness {
  /** Undefined in a new or a restored home. */
  read(): Promise<Head | undefined>
  /** The chain has grown. The file follows shortly, so that no action waits for it. */
  catchUp(): void
  close(): Promise<void>
}

const witnessed = z.object({ number: z.int().min(1), hash: z.string() })
const lagMs = 2000

export function createWitness({ home, store, log }: Foundation): Witness {
  const queue = createQueue()
  let timer: NodeJS.Timeout | undefined
  let isClosed = false

  async function read(): Promise<Head | undefined> {
    const text = await unlessMissing(readFile(home.auditHead, 'utf8'))
    try {
      return text === undefined ? undefined : witnessed.parse(JSON.parse(text))
    } catch (cause) {
      throw new CroftError('home_damaged', "The note of the audit log's end cannot be read.", {
        remedy: `Delete ${home.auditHead}, and Croft writes it anew.`,
        cause,
      })
    }
  }

  async function write(): Promise<void> {
    const before = await read()
    const sql = 'SELECT 1 FROM audit_chain WHERE number = ? AND hash = ?'
    // It is the only evidence that the chain was cut or written anew.
    if (before && !store.get(sql, before.number, before.hash)) return

    const head = headOf({ store })
    if (head.number === (before?.number ?? 0)) return
    // A synced commit, so that the file never names a link that a power cut could take back.
    store.transaction(() => store.run('UPDATE audit_synced SET number = ?', head.number))
    await replaceFile(home.auditHead, JSON.stringify(head), { mode: 0o600 })
  }

  function flush(): Promise<void> {
    clearTimeout(timer)
    timer = undefined
    return queue.run(write).catch((error: unknown) => log.failure('noting the audit log', error))
  }

  return {
    read,
    catchUp() {
      if (!isClosed) timer ??= setTimeout(() => void flush(), lagMs).unref()
    },
    async close() {
      isClosed = true
      await (timer ? flush() : queue.drained())
    },
  }
}
