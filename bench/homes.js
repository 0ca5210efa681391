import assert from 'node:assert/strict'
import { cpSync, mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import { dirname, join } from 'node:path'
import { createCroft } from '../e2e/support/croft-process.ts'
import { homeAt } from '../main/base/home/index.ts'
import { openStore } from '../main/base/store/index.ts'
import { pathOf, textOf } from './corpus.js'
import { git } from './timing.js'

/** A scratch home behind the built `croft serve`, with one agent on the scripted model. */
export async function startHome(model) {
  const croft = createCroft()
  let served = await croft.serve()
  const call = (method, input) => served.call(method, input)

  await call('home.setUp', { name: 'Bench' })
  await call('providers.add', {
    name: 'Scripted',
    kind: 'openai-compatible',
    baseUrl: model.baseUrl,
    model: 'scripted',
  })
  await call('agents.create', { name: 'Fern' })

  return {
    call,
    link: () => `${served.url}/#token=${served.token}`,
    folder: croft.folder,
    root: croft.home,
    vault: join(croft.home, 'vaults', 'fern'),
    dispose: croft.dispose,
    write: (number) =>
      call('notes.write', { id: `soul://fern/${pathOf(number)}`, text: textOf(number) }),

    /** Returns the milliseconds from launching the command to its first answer from the vault. */
    async restart(whileStopped = () => {}) {
      await served.stop()
      whileStopped()
      const start = performance.now()
      served = await croft.serve()
      await call('notes.read', { id: 'soul://fern/Fern.md' })
      return performance.now() - start
    },

    /** The most that the runtime's process has held since it started, its threads included. */
    peakMegabytes() {
      const { pid } = JSON.parse(readFileSync(homeAt(croft.home).address, 'utf8'))
      return Number(/VmHWM:\s*(\d+)/.exec(readFileSync(`/proc/${pid}/status`, 'utf8'))[1]) / 1024
    },
  }
}

/** Downloads the gate's two models, or copies them from another home's models/encoders. */
export async function giveGateModels(home, from) {
  for (const model of ['all-minilm', 'deberta-nli']) {
    const folder = join(home.root, 'models', 'encoders', model)
    if (from) cpSync(join(from, model), folder, { recursive: true })
    await home.call('models.install', { role: 'embedding', model, wait: true })
  }
  assert.deepEqual(await home.call('index.settle', {}), { left: [] })
}

/** Fills a vault in one commit, which is far quicker than a write for each note. */
export async function fillInBulk(home, count, text) {
  await home.restart(() => {
    const store = openStore(homeAt(home.root))
    commitInBulk(store, home.vault, 'fern', count, text)
    store.close()
  })
  await home.call('vaults.reindex', { vault: 'fern' })
}

/** For a home that is not running. The vault then needs `vaults.reindex`. */
export function commitInBulk(store, folder, vault, count, text) {
  for (let number = 0; number < count; number++) writeNoteFile(folder, number, text)
  git(folder, 'add', '--all')
  git(folder, 'commit', '--quiet', '--message=Fill')
  const head = git(folder, 'rev-parse', 'HEAD').trim()
  store.run('UPDATE vaults SET head = ? WHERE name = ?', head, vault)
}

export function writeNoteFile(folder, number, text = textOf) {
  const file = join(folder, pathOf(number))
  mkdirSync(dirname(file), { recursive: true })
  writeFileSync(file, text(number))
}
