import { readFile } from 'node:fs/promises'
import { z } from 'zod'
import { replaceFile } from '../../base/durable-files.ts'
import { unlessMissing } from '../../base/failures.ts'
import type { Home } from '../../base/home/index.ts'
import { parseJsonAs } from '../../base/json.ts'

const address = z.object({
  url: z
    .string()
    .regex(/^http:\/\/127\.0\.0\.1:\d{1,5}$/)
    .pipe(z.url()),
  pid: z.int(),
  /** The home's key, which stands for the owner only while they have no passcode. */
  token: z.string(),
  /** A `passing` process holds the home for one command; a `lasting` one until it is told to end. */
  stay: z.enum(['passing', 'lasting']),
  /** A passing process that has no command of its own, and stays for as long as others hold it. */
  isKeeper: z.boolean().optional(),
})
export type Address = z.infer<typeof address>

/** Only a hint, since a crash leaves the file behind. One that makes no sense points nowhere. */
export async function readAddress(home: Home): Promise<Address | undefined> {
  const text = await unlessMissing(readFile(home.address, 'utf8'))
  return text === undefined ? undefined : parseJsonAs(address, text)
}

export function writeAddress(home: Home, content: Address): Promise<void> {
  return replaceFile(home.address, JSON.stringify(content), { mode: 0o600 })
}
