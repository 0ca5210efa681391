import { readdir, readFile } from 'node:fs/promises'
import { extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import type { Output } from '../../../contract/index.ts'
import { requireField, textOf } from './tree.ts'
import { plainText, readYaml } from './yaml.ts'

/** The build puts every module into out/main. */
const root = extname(import.meta.url) === '.ts' ? '../../../../' : '../../'
/** Electron finds a file in the app's archive by its path, and not by its URL. */
const folder = fileURLToPath(new URL(`${root}resources/workflows/`, import.meta.url))

/** While claims are off they come without theirs, which could not be published. */
export async function readExamples(withClaims: boolean): Promise<Output<'workflows.examples'>> {
  const files = (await readdir(folder)).filter((file) => extname(file) === '.yaml').sort()

  const examples = files.map(async (file) => {
    const text = plainText(await readFile(join(folder, file), 'utf8'), file)
    const yaml = readYaml(text)
    const textAt = (key: string) => textOf(requireField(yaml.tree, key, file), key)
    return {
      name: textAt('name'),
      description: textAt('description'),
      yaml: withClaims ? text : yaml.without('claims'),
    }
  })
  return { examples: await Promise.all(examples) }
}
