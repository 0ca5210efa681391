// A made-up ChatGPT export and a folder of notes: npm run bench -- import [--megabytes 100,1000]
// Needs Linux. Croft is the built `croft serve`, which is called throughout as a window would.
import assert from 'node:assert/strict'
import { createWriteStream, rmSync } from 'node:fs'
import { cpus } from 'node:os'
import { join } from 'node:path'
import { Readable } from 'node:stream'
import { pipeline } from 'node:stream/promises'
import { setTimeout } from 'node:timers/promises'
import { parseArgs } from 'node:util'
import yazl from 'yazl'
import { chatGptConversation, said } from '../e2e/support/exports.ts'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { randomFrom, word } from './corpus.js'
import { startHome, writeNoteFile } from './homes.js'
import { git } from './timing.js'

const { values } = parseArgs({
  allowPositionals: true,
  options: {
    megabytes: { type: 'string', default: '100,1000' },
    notes: { type: 'string', default: '10000' },
  },
})
const words = Array.from({ length: 20_000 }, (_, rank) => word(rank))

/** Up to 40 messages, with short questions and long answers. Most of its bytes are speech. */
function conversationOf(number) {
  const random = randomFrom(number)
  const text = (count) =>
    Array.from({ length: count }, () => words[Math.floor(words.length ** random())]).join(' ')
  const messages = Array.from({ length: 2 + 2 * Math.floor(20 * random()) }, (_, index) =>
    index % 2 ? said('assistant', text(300)) : said('user', text(40)),
  )
  return chatGptConversation(`talk-${number}`, messages)
}

/** One conversations.json of that size, which is harder on a reader than shards. */
async function writeExport(path, megabytes) {
  let count = 0
  function* json() {
    for (let bytes = 0; bytes < megabytes * 1e6; count++) {
      const item = (count === 0 ? '[' : ',') + JSON.stringify(conversationOf(count))
      bytes += item.length
      yield Buffer.from(item)
    }
    yield Buffer.from(']')
  }

  const zip = new yazl.ZipFile()
  zip.addReadStream(Readable.from(json()), 'conversations.json', { compressionLevel: 1 })
  zip.end()
  await pipeline(zip.outputStream, createWriteStream(path))
  return count
}

async function measure(home, title, path) {
  const start = performance.now()
  const waits = []
  let report = await home.call('imports.start', { path, agent: 'Fern' })
  while (report.progress !== null) {
    await setTimeout(20)
    const asked = performance.now()
    await home.call('conversations.list', { limit: 20 })
    waits.push(performance.now() - asked)
    report = await home.call('imports.read', { id: report.id })
  }
  assert.equal(report.state, 'done', report.error?.message)

  const seconds = (performance.now() - start) / 1000
  waits.sort((one, other) => one - other)
  const figures = [home.peakMegabytes(), waits[waits.length >> 1], waits.at(-1)].map(Math.round)
  console.log(`| ${title} | ${seconds.toFixed(1)} | ${figures.join(' | ')} |`)
  return report
}

async function inNewHome(work) {
  const home = await startHome(model)
  try {
    await work(home)
  } finally {
    await home.dispose()
  }
}

const model = await startScriptedModel()
console.log(`${cpus().length} × ${cpus()[0].model}; Node ${process.version}\n`)
console.log('| Import | Seconds | Peak memory, MB | Median call, ms | Slowest call, ms |')
console.log('| --- | --- | --- | --- | --- |')

try {
  for (const megabytes of values.megabytes.split(',').map(Number).filter(Boolean)) {
    await inNewHome(async (home) => {
      const path = join(home.folder, 'export.zip')
      const count = await writeExport(path, megabytes)
      const report = await measure(home, `${megabytes} MB, ${count} conversations`, path)
      assert.equal(report.conversations, count)
      rmSync(path)
    })
  }

  await inNewHome(async (home) => {
    const [folder, count] = [join(home.folder, 'notes'), Number(values.notes)]
    if (count === 0) return
    for (let number = 0; number < count; number++) writeNoteFile(folder, number)
    assert.equal((await measure(home, `${count} notes`, folder)).notes, count)
    const commits = git(home.vault, 'rev-list', '--count', '--grep=^Import', 'HEAD').trim()
    console.log(`\nThe notes took ${commits} commits. The target for memory is under 500 MB.`)
  })
} finally {
  await model.close()
}
