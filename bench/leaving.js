// npm run bench -- leaving [NOTES]
// What an erasure costs the others in a large home, and how fast an export streams.
import { randomBytes } from 'node:crypto'
import { appendFileSync, statSync } from 'node:fs'
import { join } from 'node:path'
import { startScriptedModel } from '../e2e/support/scripted-model.ts'
import { word } from './corpus.js'
import { fillInBulk, startHome } from './homes.js'
import { sideBySide } from './timing.js'

const count = Number(process.argv[3] ?? 10_000)
const workspaceMegabytes = 512
const megabytes = (bytes) => `${(bytes / 2 ** 20).toFixed(0)} MB`
let nextNote = count

async function timeEverydayWork(home, when) {
  const [write, search] = await sideBySide(40, [
    () => home.write(nextNote++),
    (round) => home.call('notes.search', { query: word(100 + round) }),
  ])
  console.log(`${when}: a write ${write.toFixed(1)} ms, a search ${search.toFixed(1)} ms`)
}

async function timeErasure(home) {
  await home.call('people.add', { name: 'Ben', role: 'adult' })
  const start = performance.now()
  let [isDone, longestWait] = [false, 0]
  const removing = home.call('people.remove', { name: 'Ben' }).finally(() => (isDone = true))

  while (!isDone) {
    const asked = performance.now()
    await home.call('people.me')
    longestWait = Math.max(longestWait, performance.now() - asked)
  }
  await removing
  const size = megabytes(statSync(join(home.root, 'croft.db')).size)
  const times = [performance.now() - start, longestWait].map((time) => time.toFixed(0))
  console.log(`An erasure beside ${size}: ${times[0]} ms; others wait ${times[1]} ms at most`)
}

async function timeExport(home) {
  const noise = randomBytes(2 ** 20)
  for (let written = 0; written < workspaceMegabytes; written++)
    appendFileSync(join(home.root, 'workspaces/fern/noise'), noise)
  await home.restart()

  const [start, before] = [performance.now(), home.peakMegabytes()]
  let [bytes, piece] = [0, {}]
  do {
    piece = await home.call('people.export', { cursor: piece.next })
    bytes += Buffer.byteLength(piece.data, 'base64')
  } while (piece.next)

  const seconds = ((performance.now() - start) / 1000).toFixed(1)
  console.log(
    `An export of ${piece.summary.files} files, ${megabytes(bytes)}: ${seconds} s; ` +
      `peak memory from ${before.toFixed(0)} to ${home.peakMegabytes().toFixed(0)} MB`,
  )
}

const model = await startScriptedModel()
const home = await startHome(model)
try {
  await fillInBulk(home, count)
  await timeEverydayWork(home, 'Before')
  await timeErasure(home)
  await timeEverydayWork(home, 'After')
  await timeExport(home)
} finally {
  await Promise.all([home.dispose(), model.close()])
}
