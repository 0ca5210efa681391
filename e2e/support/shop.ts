// A small repository, and the texts that take a change to it from brief to plan.
import { mkdirSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { runGit } from './household.ts'

export const texts = {
  brief: 'Totals drift by a penny, so count in cents.',
  outline: 'Keep whole numbers in the cart.',
  plan: [
    '## Steps\n1. Switch the unit.',
    '## Files\n- `src/cart.txt`: the unit\n- `docs/`',
    '## Acceptance criteria\n- The cart counts in cents. Check: `grep -q cents src/cart.txt`',
  ].join('\n\n'),
}

export function put(folder, name, text, mode?) {
  mkdirSync(dirname(join(folder, name)), { recursive: true })
  writeFileSync(join(folder, name), text, { mode })
}

/** With a bare repository beside it as its remote. The project may lie in a folder of it. */
export function makeShop(folder, within = '') {
  const [root, remote] = [join(folder, 'shop'), join(folder, 'remote.git')]
  const path = join(root, within)
  put(path, 'src/cart.txt', 'unit: dollars\n')
  put(root, 'README.md', '# Shop\n')
  put(root, '.gitignore', 'built/\n')

  const git = (...args) => runGit(root, ...args)
  git('init', '-q', '-b', 'main')
  git('config', 'user.name', 'Ada')
  git('config', 'user.email', 'ada@example.com')
  git('add', '.')
  git('commit', '-qm', 'Open the shop')
  runGit(folder, 'init', '-q', '--bare', remote)
  git('remote', 'add', 'origin', remote)
  return { root, path, remote, git }
}

/** A stand-in for Claude Code, which runs these lines. Returns the folder to put on the PATH. */
export function standInClient(folder, lines) {
  put(folder, 'programs/claude', `#!/bin/sh\n${lines}\n`, 0o755)
  return join(folder, 'programs')
}
