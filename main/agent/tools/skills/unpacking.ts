import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { dirname, join } from 'node:path'
import { systemCode } from '../../../base/failures.ts'
import type { Home } from '../../../base/home/index.ts'
import { CroftError, skillLimits } from '../../../contract/index.ts'
import type { StoredSkill } from '../../../records/vault/index.ts'

/** Inside the fence, and in no wall's view but that of the one command that is shown a copy. */
const copiesIn = (home: Home) => join(home.root, 'wall', 'skills')

/** Removes what a crash left. */
export function clearCopies(home: Home): Promise<void> {
  return rm(copiesIn(home), { recursive: true, force: true })
}

/** The copy lasts only as long as its use, so none outlives a change to the skill or its erasure. */
export async function withCopy<Result>(
  home: Home,
  skill: StoredSkill,
  use: (folder: string) => Promise<Result>,
): Promise<Result> {
  await mkdir(copiesIn(home), { recursive: true, mode: 0o700 })
  const folder = await mkdtemp(join(copiesIn(home), 'copy-'))
  try {
    await unpack(skill, folder)
    return await use(folder)
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

async function unpack({ name, files }: StoredSkill, folder: string): Promise<void> {
  let bytes = 0
  for (const each of files) {
    const content = await each.read()
    bytes += content.length
    // Notes can be written one by one, past what could be added at once.
    if (bytes > skillLimits.bytes || files.length > skillLimits.files) {
      const most = `${skillLimits.files} files or ${skillLimits.bytes / 2 ** 20} MB`
      throw new CroftError(
        'too_large',
        `The skill "${name}" holds over ${most}, so nothing was run.`,
      )
    }

    await put(join(folder, each.file), content).catch((cause: unknown) => {
      if (!['EEXIST', 'ENOTDIR', 'EISDIR'].includes(systemCode(cause) ?? '')) throw cause
      const message = `${each.note.id} stands for "${each.file}", a name that is taken in its skill.`
      throw new CroftError('invalid_input', message, { remedy: 'Rename that note.', cause })
    })
  }
}

async function put(path: string, content: Buffer): Promise<void> {
  const isScript = content.toString('latin1', 0, 2) === '#!'
  // No shell runs a script with Windows' line ends.
  const needsLineEnds = isScript || path.endsWith('.sh')
  const written = needsLineEnds
    ? Buffer.from(content.toString('latin1').replaceAll('\r\n', '\n'), 'latin1')
    : content
  await mkdir(dirname(path), { recursive: true })
  await writeFile(path, written, { flag: 'wx', mode: isScript ? 0o700 : 0o600 })
}
