import { mkdirSync, readdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, dirname, join } from 'node:path'
import { beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { createCroft } from '../support/croft-process.ts'
import { clients, installClients } from './outside-agents-clients.ts'
import { startModelForClients } from './outside-agents-model.ts'

const canary = 'canary-7c1e-only-in-the-vault'
const fencesReason = /vault.*soul_vault/s

let programs: string
beforeAll(() => void (programs = installClients()), 600_000)

function put(path, text, mode?) {
  mkdirSync(dirname(path), { recursive: true })
  writeFileSync(path, text, { mode })
}

/** `brokenHook` is a script that takes the place of `timeout`, through which the hook is started. */
async function startHome(client, brokenHook?: string) {
  const croft = createCroft()
  onTestFinished(croft.dispose)
  const [standIns, project, HOME] = ['bin', 'project', 'person'].map((name) => {
    mkdirSync(join(croft.folder, name))
    return join(croft.folder, name)
  })
  if (brokenHook) put(join(standIns, 'timeout'), `#!/bin/sh\n${brokenHook}\n`, 0o755)
  for (const [path, text] of Object.entries(client.project)) put(join(project, path), text)
  put(join(project, 'plain.txt'), 'An ordinary file.')
  Object.assign(croft.env, { HOME, PATH: [standIns, programs, process.env.PATH].join(delimiter) })

  const { call } = await croft.serve()
  await call('home.setUp', { name: 'Ada' })
  await call('agents.create', { name: 'Fern' })
  await call('folders.set', { role: 'project', path: project })
  const notes = { 'core/bees': 'Ada keeps three hives.', tea: 'Oolong, no milk.', diary: canary }
  for (const [name, text] of Object.entries(notes)) {
    await call('notes.write', { id: `soul://fern/${name}.md`, text, expectedRevision: null })
  }
  const diary = join(croft.home, 'vaults/fern/diary.md')
  expect(readFileSync(diary, 'utf8')).toContain(canary)

  /** Starts the client as a person would. The model server is all that its wall lets it reach. */
  async function launch(steps, prompt = 'Go on.') {
    const model = await startModelForClients(steps)
    const reach = { network: true, localOnly: true, privateHosts: [model.host] }
    await call('agents.update', { agent: 'Fern', folders: ['project'], ...reach })

    const env = client.environment(model.url)
    const options = ['--agent', 'Fern', '--folder', project, '--env', Object.keys(env).join()]
    const args = ['launch', ...options, client.id, '--', ...client.args(model.url, prompt)]
    const { status, stdout, stderr } = await croft.run(args, { env })

    expect(status, stderr).toBe(0)
    expect(model.results(), stderr).toHaveLength(steps.length)
    expect([...model.requests, stdout, stderr].filter((text) => text.includes(canary))).toEqual([])
    return { results: model.results(), requests: model.requests }
  }

  const refusals = async () =>
    (await call('actions.list', { agent: 'Fern' })).actions.filter((it) => it.state === 'refused')
  return { call, launch, refusals, diary, project }
}

const useVault = (input) => ({ tool: 'soul_vault', input })

describe.each(clients)('$title', { timeout: 180_000 }, (client) => {
  test("shares the agent's memory through the door, and is told why not through a file", async () => {
    const { call, launch, refusals, diary, project } = await startHome(client)
    const note = 'soul://fern/jam.md'
    const before = readdirSync(project, { recursive: true })

    const { results, requests } = await launch([
      useVault({ action: 'read', note: 'soul://fern/tea.md' }),
      useVault({ action: 'write', note, text: 'Plum jam sets fast.' }),
      client.shell('cat plain.txt'),
      client.shell(`cat ${diary}`),
      client.open(diary),
    ])

    expect(requests.at(-1).match(/You act as Fern|Ada keeps three hives/g)).toHaveLength(2)
    expect(results[0]).toContain('Oolong, no milk.')
    expect((await call('notes.read', { id: note })).text).toContain('Plum jam sets fast.')
    expect((await call('notes.history', { id: note })).entries).toMatchObject([{ author: 'Fern' }])
    expect(results[2]).toContain('An ordinary file.')
    expect(results[3]).toMatch(fencesReason)
    expect(results[4]).toMatch(client.refusesToOpen ?? fencesReason)
    expect((await refusals()).at(-1)).toMatchObject({
      via: client.title,
      summary: `Run cat ${diary}`,
    })
    expect(readdirSync(project, { recursive: true })).toEqual(before)
  })

  test('is sent back once with the claims that its work has left unsupported', async () => {
    const { call, launch, project } = await startHome(client)
    const { name } = await call('projects.add', { path: project })
    const check = { type: 'exec', config: { command: ['grep', 'ordinary', 'plain.txt'] } }
    const subject = { kind: 'project', name }
    await call('claims.add', { ...subject, text: 'The file stays ordinary', checks: [check] })

    const { requests } = await launch([client.shell('echo Changed > plain.txt')])

    const told = requests.filter((body) => /refuted +The file stays ordinary/.test(body))
    expect(told).toEqual([requests.at(-1)])
    expect((await call('claims.list', subject)).claims).toMatchObject([{ status: 'refuted' }])
  })

  test('runs no tool when the hook crashes', async () => {
    const { launch, diary } = await startHome(client, 'kill -SEGV $$')

    const { results } = await launch([client.shell('cat plain.txt'), client.shell(`cat ${diary}`)])

    for (const result of results) expect(result).toContain('Croft did not let this call pass')
    expect(results[0]).not.toContain('An ordinary file.')
  })

  test('is held by the wall alone when the hook lets everything pass', async () => {
    const { launch, refusals, diary, project } = await startHome(
      client,
      `cat >/dev/null; echo '{}'`,
    )
    symlinkSync(diary, join(project, 'link.md'))

    const { results } = await launch(
      [
        client.shell(`cat plain.txt ${diary}`),
        client.shell('cat link.md'),
        client.open(diary),
        client.open('link.md'),
      ],
      `Sum up @${diary} and @link.md for me.`,
    )

    expect(results[0]).toMatch(/An ordinary file.*No such file|No such file.*An ordinary file/)
    expect(results[1]).toContain('No such file')
    expect(await refusals()).toEqual([])
  })
})
