import { posix } from 'node:path'
import { z } from 'zod'
import { backupLimits, CroftError } from '../../contract/index.ts'

// An archive has one top folder. In it come the label, then `home/`, and last the manifest.

export const archiveFormat = 1
export const topFolder = 'croft-backup'
export const labelPath = 'backup.json'
export const manifestPath = 'manifest.json'
export const homePrefix = 'home/'

/** The names in a home that a backup can hold. */
export const parts = [
  'croft.db',
  'secrets.json',
  'keys',
  'vaults',
  'discarded',
  'workspaces',
  'agent-homes',
  'runs',
]

/** Every later format keeps these two numbers, so that it can be refused by name. */
export const formats = z.object({ format: z.int(), databaseFormat: z.int() })

export const label = formats.extend({ croft: z.string(), at: z.iso.datetime() })
export type Label = z.infer<typeof label>

/** A folder's path ends in a slash, a link has a `target`, and a file has a hash. */
const listed = z.object({
  path: z.string(),
  size: z.int(),
  sha256: z.string().optional(),
  target: z.string().optional(),
})
export type Listed = z.infer<typeof listed>

export const manifest = z.object({
  entries: z.array(listed),
  leftOut: z.array(z.object({ what: z.string(), why: z.string() })),
  gaps: z.array(z.string()),
})
export type Manifest = z.infer<typeof manifest>

/** Whether a path, as it is in the home, names something inside one of the parts. */
export function isInParts(path: string): boolean {
  const names = path.replace(/\/$/, '').split('/')
  const forbidden = process.platform === 'win32' ? /[\0\\:]/ : /\0/
  const isPlain = (name: string) => !['', '.', '..'].includes(name) && !forbidden.test(name)
  return parts.includes(names[0] ?? '') && names.every(isPlain)
}

/**
 * Whether a link stays in the workspace or other folder that it lies in. It may climb only at its
 * start: after a name, which may be a link itself, nobody can tell where `..` leads.
 */
export function staysInside(path: string, target: string): boolean {
  const steps = target.split('/').filter((step) => step !== '.' && step !== '')
  const climbs = steps.filter((step) => step === '..').length
  const isPlain = target !== '' && !posix.isAbsolute(target) && !/[\0\n\\:\ufffd]/.test(target)
  return isPlain && steps.lastIndexOf('..') === climbs - 1 && climbs <= path.split('/').length - 3
}

export function requireWithinLimits(entries: number, bytes: number): void {
  if (entries <= backupLimits.entries && bytes <= backupLimits.bytes) return
  const most = `${backupLimits.entries.toLocaleString('en')} files and ${backupLimits.bytes / 1e12} TB`
  throw new CroftError('too_large', `A backup may hold ${most}, and this one is larger.`)
}

export function damaged(why: string, cause?: unknown): CroftError {
  return new CroftError('backup_damaged', `The backup is damaged: ${why}.`, {
    remedy: 'Try another copy or an earlier backup. Nothing was changed.',
    cause,
  })
}

export function notABackup(): CroftError {
  return new CroftError('invalid_input', 'That file is not a backup of a Croft home.', {
    remedy: 'Choose one whose name starts with croft-backup. An export cannot be restored.',
  })
}
