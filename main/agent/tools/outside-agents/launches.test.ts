import { mkdirSync, readFileSync, symlinkSync, writeFileSync } from 'node:fs'
import { delimiter, join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { scratchFolder, startHousehold } from '../../../../e2e/support/household.ts'
import { runInside } from '../../../../e2e/support/walled.ts'
import { shellWords } from './quoting.ts'

/** The clients are stand-ins that do nothing. e2e/real starts the real ones. */
async function startWithClients() {
  const programs = scratchFolder()
  for (const name of ['claude', 'codex', 'gemini']) {
    writeFileSync(join(programs, name), '#!/bin/sh\n', { mode: 0o755 })
  }
  vi.stubEnv('PATH', programs + delimiter + process.env.PATH)
  onTestFinished(() => void vi.unstubAllEnvs())

  const household = await startHousehold()
  const launch = (client, more?) =>
    household.call('clients.launch', { agent: 'Fern', client, ...more })
  return { ...household, launch, agentHome: join(household.home.agentHomes, 'fern') }
}

test('the hook passes a harmless call, and denies a vault, junk and a Croft that is broken', async () => {
  const household = await startWithClients()
  const { args } = await household.launch('claude-code')
  const settings = JSON.parse(args.at(-1).replace('--settings=', ''))
  const [{ command: hook }] = settings.hooks.PreToolUse[0].hooks

  const ask = (stdin, line = hook) =>
    runInside(household, `printf %s ${shellWords([stdin])} | ${shellWords(['sh', '-c', line])}`)
  const reading = (file_path) =>
    JSON.stringify({ cwd: household.fern.workspace, tool_name: 'Read', tool_input: { file_path } })
  const denied = (reason) => ({ status: 2, stdout: '', stderr: expect.stringMatching(reason) })

  expect(await ask(reading('a.md'))).toEqual({ status: 0, stdout: '', stderr: '' })
  expect(await ask(reading(household.vaultPath('Fern.md')))).toEqual(denied(/soul_vault/))
  expect(await ask('{"cwd":')).toEqual(denied(/not valid JSON/))

  for (const fault of ['kill -9 $$', 'echo junk', 'true', 'echo {}; exit 1', 'exec sleep 60']) {
    const broken = hook
      .replace(/\S+\/croft /, () => `${shellWords(['sh', '-c', fault])} `)
      .replace(' 20 ', ' 0.2 ')
    expect(await ask(reading('a.md'), broken), fault).toEqual(denied(/did not let this call pass/))
  }
})

test("Gemini's settings keep the agent's own entries, and a link there leads nowhere", async () => {
  const { launch, agentHome, vaultPath, folder } = await startWithClients()
  const file = join(agentHome, '.gemini/settings.json')
  mkdirSync(join(agentHome, '.gemini'), { recursive: true })
  const own = '"hooks": {"BeforeTool": [{"hooks": [{"name": "mine"}]}]}'
  writeFileSync(
    file,
    `// Mine.\n{"ui": {"theme": "Dusk"}, "hooksConfig": {"enabled": false}, ${own}}`,
  )

  await launch('gemini')
  await launch('gemini')
  const text = readFileSync(file, 'utf8')
  expect(JSON.parse(text.replace('// Mine.', ''))).toMatchObject({
    ui: { theme: 'Dusk' },
    hooksConfig: { enabled: true },
    hooks: { BeforeTool: [{ hooks: [{ type: 'command' }] }, { hooks: [{ name: 'mine' }] }] },
  })
  expect(text).toContain('// Mine.')

  writeFileSync(file, '{"ui":')
  await expect(launch('gemini')).rejects.toMatchObject({ code: 'invalid_input' })
  expect(readFileSync(file, 'utf8')).toBe('{"ui":')

  symlinkSync(vaultPath(), join(agentHome, '.croft'))
  await expect(launch('claude-code')).rejects.toMatchObject({ code: 'command_failed' })
  expect(() => readFileSync(vaultPath('identity.md'))).toThrow('ENOENT')
  await expect(launch('gemini', { cwd: folder })).rejects.toMatchObject({ code: 'forbidden' })
})

test('no client starts without its hook in force, or without its identity', async () => {
  const { launch, fern, call, read } = await startWithClients()
  mkdirSync(join(fern.workspace, '.gemini'))
  writeFileSync(join(fern.workspace, '.gemini/settings.json'), '{"hooksConfig":{"enabled":false}}')

  await expect(launch('gemini')).rejects.toThrow("would turn Croft's hook off")
  await expect(launch('codex')).rejects.toThrow("does not list Croft's hook")

  const { id, revision } = await read('Fern.md')
  await call('notes.delete', { id, expectedRevision: revision })
  await expect(launch('claude-code')).rejects.toMatchObject({ code: 'identity_unavailable' })
})
