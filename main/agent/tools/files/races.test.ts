import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { openFileBench } from '../../../../e2e/support/file-bench.ts'

// Swaps the two names in one step, with renameat2's RENAME_EXCHANGE, as fast as it can.
const swapForEver = `
import ctypes
libc = ctypes.CDLL(None)
print(flush=True)
while True: libc.renameat2(-100, b'box', -100, b'link', 2)`

test.runIf(process.platform === 'linux')(
  'a background command that keeps swapping a folder for a link gets nothing out of a vault',
  async () => {
    const { put, link, say, vault, workspace } = openFileBench()
    put('box/pets.md', 'an ordinary cat\n')
    put(join(vault, 'tortoise.md'), '')
    link('link', vault)

    const swapper = spawn('python3', ['-c', swapForEver], { cwd: workspace })
    onTestFinished(async () => {
      swapper.kill('SIGKILL')
      await once(swapper, 'exit')
    })
    await once(swapper.stdout, 'data')

    const said = new Set<string>()
    for (let round = 0; round < 150; round++) {
      for (const [tool, input] of [
        ['Read', { file_path: 'box/pets.md' }],
        ['Grep', { pattern: 'a' }],
        ['Glob', { pattern: '**/*.md' }],
        ['Write', { file_path: `box/new-${round}/a.txt`, content: 'x' }],
      ]) {
        said.add(await say(tool, input).catch((error) => error.message))
      }
    }

    const everything = [...said].join('\n')
    expect(everything).toContain('ordinary cat')
    expect(everything).toMatch(/replaced by a link|into a vault/)
    expect(everything).not.toContain('tortoise')
    expect(readdirSync(vault)).toEqual(['pets.md', 'tortoise.md'])
  },
)
