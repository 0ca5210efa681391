import { accessSync, constants } from 'node:fs'
import { CroftError } from '../../contract/index.ts'
import { systemCode } from '../failures.ts'

/** Throws `home_read_only` for the first of these that exists and cannot be written. */
export function requireWritable(paths: string[]): void {
  for (const path of paths) {
    try {
      accessSync(path, constants.W_OK)
    } catch (cause) {
      const code = systemCode(cause) ?? ''
      if (!['EROFS', 'EACCES', 'EPERM'].includes(code)) continue

      const [why, remedy] =
        code === 'EROFS'
          ? ['its disk is mounted read-only', 'Mount it for writing, or copy the home elsewhere.']
          : ['this user has no permission', `Give this user permission to write ${path}.`]
      throw new CroftError('home_read_only', `${path} is read-only: ${why}.`, { remedy, cause })
    }
  }
}
