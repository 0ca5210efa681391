// What can be known of an install without making one. e2e/real/install.test.ts makes them.
import { execFile, spawnSync } from 'node:child_process'
import { cpSync, globSync, readFileSync, writeFileSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { join } from 'node:path'
import { promisify } from 'node:util'
import { parse } from 'acorn'
import { expect, onTestFinished, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { createCroft, projectRoot } from './support/croft-process.ts'

const inProject = (pattern) => globSync(pattern, { cwd: projectRoot })
const read = (path) => readFileSync(join(projectRoot, path), 'utf8')
const declared = Object.keys({ ...manifest.dependencies, ...manifest.optionalDependencies })

test('the tarball holds the build, the launcher and the resources, and no source or test', async () => {
  const options = { cwd: projectRoot, maxBuffer: 2 ** 24 }
  const line = ['pack', '--dry-run', '--json', '--ignore-scripts']
  const [{ files }] = JSON.parse((await promisify(execFile)('npm', line, options)).stdout)
  const paths = files.map(({ path }) => path)

  const needed = inProject('{out/*,resources,scripts}/**/*.*')
  expect(needed).toEqual(
    expect.arrayContaining([manifest.bin.croft, 'out/main/cli.js', 'out/renderer/index.html']),
  )
  expect(paths.filter((path) => !path.startsWith('node_modules/')).sort()).toEqual(
    ['LICENSE', 'README.md', 'package.json', ...needed].sort(),
  )
  expect(needed.filter((path) => /\.(tsx?|map)$|\.(test|spec)\./.test(path))).toEqual([])
  // See scripts/prepare.js.
  expect(paths).toContain('node_modules/unbash/package.json')
})

test('every package that the build or the launcher loads is installed with Croft', () => {
  const packages = new Set(
    inProject('{out/main,scripts}/**/*.js')
      .flatMap((path) =>
        specifiersIn(parse(read(path), { ecmaVersion: 'latest', sourceType: 'module' })),
      )
      .filter((specifier) => !specifier.startsWith('.') && !isBuiltin(specifier))
      .map((specifier) => /^(@[^/]+\/)?[^/]+/.exec(specifier)[0]),
  )

  expect([...packages]).toEqual(
    expect.arrayContaining(['better-sqlite3', 'node-pty', 'typescript']),
  )
  expect([...packages].filter((name) => !declared.includes(name))).toEqual(['electron'])
})

test('no install script that downloads or compiles can fail an install', () => {
  const scripted = Object.entries(JSON.parse(read('package-lock.json')).packages)
    .filter(([, { hasInstallScript, dev, optional }]) => hasInstallScript && !dev && !optional)
    .map(([path]) => path)

  // Its script does nothing unless a build from source is asked for.
  expect(scripted).toEqual(['node_modules/@parcel/watcher'])
})

test('a package that was never built says how to install it, and changes nothing', () => {
  const { folder, dispose } = createCroft()
  onTestFinished(dispose)
  cpSync(join(projectRoot, 'scripts'), join(folder, 'scripts'), { recursive: true })
  writeFileSync(join(folder, 'package.json'), read('package.json'))

  const ended = spawnSync(process.execPath, [join(folder, manifest.bin.croft)], {
    encoding: 'utf8',
  })

  expect(ended).toMatchObject({ status: 1, stderr: expect.stringContaining('--ignore-scripts') })
  expect(globSync('*', { cwd: folder }).sort()).toEqual(['package.json', 'scripts'])
})

/** Those of imports, re-exports, and calls of a `require`. */
function specifiersIn(node) {
  if (node === null || typeof node !== 'object') return []

  const callee = node.callee?.name ?? node.callee?.callee?.name ?? ''
  const named = /^(_*require|createRequire)(\$\d+)?$/.test(callee) ? node.arguments[0] : node.source
  const within = Object.values(node).flatMap(specifiersIn)
  return typeof named?.value === 'string' ? [named.value, ...within] : within
}
