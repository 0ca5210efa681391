import { readdirSync, rmSync } from 'node:fs'
import { join } from 'node:path'
import { repositoryAt } from '../git/repository.ts'
import type { Kept } from './tree-copier.ts'

/** Whatever else git keeps, such as reflogs, packed refs and its index, may name the old history. */
const keptAtTheTop = ['HEAD', 'config', 'description', 'hooks', 'info', 'objects', 'refs']

/** Leaves a repository with its one branch and the objects that were kept for it. */
export function sweepRepository({ folder, kept }: { folder: string; kept: Kept }): void {
  const { gitFolder, stagingFolder } = repositoryAt(folder)

  function keepOnly(place: string, isKept: (name: string) => boolean): string[] {
    const names = readdirSync(join(gitFolder, place))
    for (const name of names.filter((each) => !isKept(each)))
      rmSync(join(gitFolder, place, name), { recursive: true, force: true })
    return names.filter(isKept)
  }

  keepOnly('refs', (name) => name === 'heads')
  keepOnly('refs/heads', (name) => name === 'main')
  keepOnly('', (name) => keptAtTheTop.includes(name) || join(gitFolder, name) === stagingFolder)
  keepOnly('croft-staging', () => false)
  rmSync(join(gitFolder, 'info', 'refs'), { force: true })

  const loose = new Set(kept.loose)
  const packFiles = new Set(kept.packFiles)
  for (const first of keepOnly('objects', (name) => /^([0-9a-f]{2}|pack)$/.test(name))) {
    if (first !== 'pack') keepOnly(`objects/${first}`, (rest) => loose.has(first + rest))
  }
  // A pack's index goes first, so that no reader finds one without its pack.
  keepOnly('objects/pack', (name) => packFiles.has(name) || name.endsWith('.pack'))
  keepOnly('objects/pack', (name) => packFiles.has(name))
}
