// Croft's two promises, held against each release that is recorded in e2e/releases.
import { existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { gunzipSync, gzipSync } from 'node:zlib'
import { create, extract } from 'tar'
import { describe, expect, onTestFinished, test } from 'vitest'
import manifest from '../package.json' with { type: 'json' }
import { homeAt } from '../main/base/home/index.ts'
import { sha256 } from '../main/base/ids.ts'
import { migrations } from '../main/base/store/migrations/index.ts'
import { openRuntime } from '../main/hosts/runtime/index.ts'
import { answerTo, callOn, liveInAHome, looksOf } from './releases/lived-in.ts'
import { breaksBetween, surfaceOf } from './releases/surface.ts'
import { fakeMachine } from './support/fake-machine.ts'
import { scratchFolder, startHousehold } from './support/household.ts'
import { startScriptedModel } from './support/scripted-model.ts'

const folder = join(import.meta.dirname, 'releases')
const releases = readdirSync(folder).filter((name) => /^\d/.test(name))
const recordOf = (release) =>
  JSON.parse(gunzipSync(readFileSync(join(folder, release, 'record.json.gz'))))
/** Comments and layout may change. */
const markOf = (sql) => sha256(sql.replace(/--.*/g, '').replace(/\s+/g, ' '))

/** Some tools are offered only to an agent that has a use for them. */
async function currentSurface() {
  const { call, write, talkTo, model } = await startHousehold()
  await call('agents.create', { name: 'Moss' })
  await call('pools.set', { name: 'Research', members: ['Moss'], askers: ['Fern'] })
  await write('skills/tea/SKILL.md', '---\nname: tea\ndescription: Makes tea.\n---\nWarm the pot.')
  model.always('Hello.')
  await (await talkTo()).say('Hello.')
  return JSON.parse(
    JSON.stringify(surfaceOf(model.requests[0].body.tools.map((tool) => tool.function))),
  )
}

/** At the moment when it was recorded, so that nothing in it has lapsed. */
async function openCopy(release, at) {
  const home = homeAt(join(scratchFolder(), 'home'))
  await extract({ file: join(folder, release, 'home.tar.gz'), cwd: join(home.root, '..') })
  const clock = { now: () => new Date(at), sleep: async () => {} }
  const runtime = await openRuntime({ home, clock, machine: fakeMachine() })
  onTestFinished(() => runtime.close())
  await runtime.idle()
  return { home, runtime, call: callOn(runtime) }
}

test.runIf(process.env.CROFT_RECORD_RELEASE)('record this release', async () => {
  const target = join(folder, manifest.version)
  expect(existsSync(target), 'A recorded release never changes. Raise the version.').toBe(false)
  const { people, runtime, folder: livedIn } = await liveInAHome()
  await runtime().close()
  const at = new Date().toISOString()
  mkdirSync(target)
  // These are made afresh at each start, and tell of the machine.
  const filter = (path) => !/^home\/(lock\.db|croft\.log|wall)/.test(path)
  await create(
    { file: join(target, 'home.tar.gz'), cwd: livedIn, gzip: true, portable: true, filter },
    ['home'],
  )

  // No later run will find the family's other folders, so no answer may rest on them.
  rmSync(livedIn, { recursive: true })
  const copy = await openCopy(manifest.version, at)
  const looks = []
  for (const look of looksOf(people, copy.home)) {
    const { ok, value } = await answerTo(look, copy.runtime, copy.home)
    if (ok) looks.push({ ...look, value })
  }
  const record = { at, looks, surface: await currentSurface(), migrations: migrations.map(markOf) }
  writeFileSync(join(target, 'record.json.gz'), gzipSync(JSON.stringify(record)))
})

describe.each(releases)('release %s', (release) => {
  const { at, looks, surface, migrations: released } = recordOf(release)

  test('every command, flag, method, argument, event, route and tool of it still works as it did', async () => {
    expect(breaksBetween(surface, await currentSurface())).toEqual([])
  })

  test('none of its migrations has changed', () => {
    expect(migrations.slice(0, released.length).map(markOf)).toEqual(released)
  })

  test('a home that it wrote opens whole, and can be lived in', async () => {
    const { home, runtime, call } = await openCopy(release, at)
    for (const { value, ...look } of looks) {
      const place = `${look.person.name}: ${look.method} ${JSON.stringify(look.input)}`
      expect(await answerTo(look, runtime, home), place).toMatchObject({ ok: true, value })
    }
    expect(
      await call('people.signIn', { name: 'Eve', passcode: 'four leaf clover' }),
    ).toHaveProperty('token')

    const model = await startScriptedModel()
    onTestFinished(model.close)
    const [{ id: providerId }] = (await call('providers.list')).providers
    await call('providers.update', { id: providerId, baseUrl: model.baseUrl })
    const [{ id }] = (await call('conversations.list', { agent: 'Fern' })).conversations
    model.script(
      {
        calls: [
          { name: 'soul_vault', input: { action: 'append', note: 'food.md', text: 'Dates.' } },
        ],
      },
      'Saved.',
    )
    expect(await call('conversations.send', { id, text: 'And dates.', wait: true })).toMatchObject({
      reply: 'Saved.',
    })
    expect((await call('notes.read', { id: 'soul://fern/food.md' })).text).toMatch(
      /Figs\.\s+Dates\./,
    )
  })
})

test('the check tells a break from an addition', async () => {
  const then = await currentSurface()
  function breaksAfter(change) {
    const now = structuredClone(then)
    change(now, now.methods['notes.search'])
    return breaksBetween(then, now)
  }

  expect(
    breaksAfter((now, { input, output }) => {
      now.methods['notes.sing'] = now.methods['notes.read']
      input.properties.loudly = { type: 'boolean' }
      input.properties.mode.enum.push('psychic')
      output.properties.more = { type: 'string' }
    }),
  ).toEqual([])

  expect(
    breaksAfter((now, { input, output }) => {
      delete now.tools.Bash.properties.command
      delete now.commands.serve.properties['--port']
      delete now.methods['notes.read']
      now.methods['agents.list'].access = 'owner'
      now.names = now.names.filter((name) => name !== 'GET /api/events')
      input.required.push('vault')
      input.properties.mode.enum = ['keyword']
      input.properties.limit.maximum = 2
      output.properties.hits.items.properties.snippet = { type: ['string', 'null'] }
    }),
  ).toEqual([
    'agents.list is no longer open to person',
    'notes.read is gone',
    'notes.search limit has another maximum',
    'notes.search mode has lost hybrid',
    'notes.search now needs vault',
    'notes.search → hits[] snippet may now be null',
    'Bash command is gone',
    'croft serve --port is gone',
    'GET /api/events is gone',
  ])
})
