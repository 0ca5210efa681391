import { stat } from 'node:fs/promises'
import { basename } from 'node:path'
import { CroftError } from '../../contract/index.ts'
import { fileAt, listFolder, type Listing } from './reading/files.ts'
import type { OpenZips } from './reading/zips.ts'

/** Lists a folder, a ZIP or a lone Markdown file. Its files can be read until `use` ends. */
export async function withListing<Result>(
  location: string,
  use: (listing: Listing) => Promise<Result>,
): Promise<Result> {
  const found = await stat(location)
  if (found.isDirectory()) return use(await listFolder(location))
  if (!found.isFile()) throw new CroftError('invalid_input', `${location} is no file or folder.`)

  const file = await fileAt(location, basename(location))
  if (/\.md$/i.test(file.path)) return use({ files: [file], skipped: [] })
  if (!/\.(zip|skill)$/i.test(file.path))
    throw new CroftError('invalid_input', `${file.path} is no folder, ZIP or Markdown file.`)

  const { listZip } = await import('./reading/zips.ts')
  const open: OpenZips = []
  try {
    return await use(await listZip(file, open))
  } finally {
    for (const zip of open) zip.close()
  }
}
