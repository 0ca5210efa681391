import fs from 'node:fs'
import { syncBuiltinESMExports } from 'node:module'
import Database from 'better-sqlite3'

/**
 * Calls `onStep` at each moment that matters to a write: before and after every rename and
 * unlink, once a lock file exists, and before each statement that opens or closes an intent.
 * It stands in for failing hardware, so the product needs no hooks. Returns the way to undo it.
 */
export function interceptDiskSteps(onStep: (step: string) => void): () => void {
  const { openSync, renameSync, writeFileSync } = fs
  const { unlink } = fs.promises
  const statement = Object.getPrototypeOf(new Database(':memory:').prepare('SELECT 1'))
  const { run } = statement

  fs.renameSync = (from, to) => {
    onStep(`before rename ${String(to)}`)
    renameSync(from, to)
    onStep(`after rename ${String(to)}`)
  }
  fs.promises.unlink = async (path) => {
    onStep(`before unlink ${String(path)}`)
    await unlink(path)
    onStep(`after unlink ${String(path)}`)
  }

  const locks = new Set()
  fs.openSync = (path, ...more) => {
    const file = openSync(path, ...more)
    if (String(path).endsWith('.lock')) locks.add(file)
    return file
  }
  fs.writeFileSync = (file, ...more) => {
    if (locks.delete(file)) onStep('holding an empty lock')
    writeFileSync(file, ...more)
  }
  statement.run = function (...args) {
    if (this.source.includes('write_intents')) onStep(`before ${this.source}`)
    return run.apply(this, args)
  }
  syncBuiltinESMExports()

  return () => {
    Object.assign(fs, { openSync, renameSync, writeFileSync })
    fs.promises.unlink = unlink
    statement.run = run
    syncBuiltinESMExports()
  }
}
