import { existsSync } from 'node:fs'
import { dirname, extname, join } from 'node:path'
import { fileURLToPath } from 'node:url'
import { shellQuoted } from '../../base/text.ts'

const thisFile = fileURLToPath(import.meta.url)
const isFromSources = extname(thisFile) === '.ts'
/** The build puts every module into out/main. */
const checkout = join(dirname(thisFile), isFromSources ? '../../..' : '../..')
const isElectron = 'electron' in process.versions

/** What makes `process.execPath` behave as Node. */
export const asNode: Record<string, string> = isElectron ? { ELECTRON_RUN_AS_NODE: '1' } : {}

/** What has to be let in for `process.execPath` to run. */
export const ownNode = isElectron ? dirname(process.execPath) : process.execPath

/** The files that `croft` is made of. The rest of a checkout is the person's. */
export function ownFiles(): string[] {
  const parts = [
    'package.json',
    'scripts',
    'out',
    'node_modules',
    ...(isFromSources ? ['main'] : []),
  ]
  const archive = /^.*\.asar(?=\/|$)/.exec(checkout)?.[0]
  return [ownNode, ...(archive ? [archive] : parts.map((part) => join(checkout, part)))]
}

/** The folder of this Node, as one more on a PATH: it may need the libraries beside it. */
export function ownNodeFolders(): string[] {
  return isElectron ? [] : [dirname(process.execPath)]
}

/** The text of `croft`. It needs nothing of the environment, which an MCP client may have emptied. */
export function croftScript(): string {
  const bin = join(checkout, 'scripts/croft.js')
  const entry = isFromSources
    ? ['--experimental-strip-types', '--no-warnings', join(checkout, 'main/hosts/cli/main.ts')]
    : [existsSync(bin) ? bin : join(checkout, 'out/main/cli.js')]
  const settings = Object.entries(asNode)

  return [
    '#!/bin/sh',
    ...settings.map(([name, value]) => `export ${name}=${shellQuoted(value)}`),
    'export CROFT_SOCKET="${0%/*}/../socket"',
    'export NODE_COMPILE_CACHE="${TMPDIR:-/tmp}/.croft-compiled"',
    `exec ${[process.execPath, ...entry].map(shellQuoted).join(' ')} "$@"`,
    '',
  ].join('\n')
}
