import { existsSync, mkdirSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test, vi } from 'vitest'
import { runGit, startHousehold } from '../../../../e2e/support/household.ts'
import { lastStepOf, publishSteps, runStep } from '../../../../e2e/support/steps.ts'

const shell = (script, more = {}) => ({ command: ['sh', '-c', script], ...more })
const exec = (config) => ({ type: 'exec', config })

test("a command's own failure keeps its output, and cannot be taken for one that never ran", async () => {
  const { call } = await startHousehold()
  const end = async (config) => lastStepOf(call, await runStep(call, 'exec', config))

  const noisy = shell('cat /dev/stdin; echo no >/dev/stderr; exit 3', { stdin: ' in \n' })
  expect(await end(noisy)).toMatchObject({
    error: { code: 'command_failed', message: 'sh ended with exit status 3: no' },
    output: { stdout: ' in \n', stderr: 'no\n', exitCode: 3 },
  })
  expect(await end({ command: [false], allowFailure: true })).toMatchObject({
    type: 'step.end',
    output: { exitCode: 1 },
  })
  expect((await end({ command: ['/usr/bin/nothing'] })).output.exitCode).toBe(127)
  expect((await end({ command: ['/etc/passwd'] })).output.exitCode).toBe(126)

  for (const [code, config] of [
    ['not_found', { command: [true], cwd: 'nowhere' }],
    ['timed_out', { command: ['sleep', 60], timeoutSeconds: 0.05, allowFailure: true }],
    ['too_large', { command: ['yes'], allowFailure: true }],
    ['too_large', { command: ['echo', 'x'.repeat(140_000)] }],
  ]) {
    const { error, output } = await end(config)
    expect([error.code, output]).toEqual([code, undefined])
  }
})

test('the steps of a run share its folders, keep values as data, and leave only artifacts', async () => {
  const { call, home } = await startHousehold()
  await publishSteps(
    call,
    'keep',
    exec(shell(`echo {{ input.who }} '{{ input.who }}' | tee a ~/b /tmp/c`)),
    exec(shell('cat a ~/b /tmp/c | tee "$CROFT_ARTIFACTS/all"')),
  )
  const who = `'; echo "$(id)`
  const { output, runId } = await call('workflows.run', {
    name: 'keep',
    input: { who },
    wait: true,
  })
  expect(output.stdout).toBe(`${who} ${who}\n`.repeat(3))

  const [person] = readdirSync(home.runs)
  await expect.poll(() => readdirSync(join(home.runs, person, runId))).toEqual(['artifacts'])
})

test("a person's command reads no vault and no home, by any route, and has no way to Croft", async () => {
  const { call, home, write, vaultPath, folder } = await startHousehold()
  await write('secret.md', 'the spare key')
  writeFileSync(join(folder, 'letter'), 'the spare key')
  const run = (config) => runStep(call, 'exec', config)

  for (const command of [
    ['cat', vaultPath('secret.md')],
    ['cat', home.database],
    ['sh', '-c', 'grep -r spare ../../../..'],
  ])
    expect((await run({ command })).error.code).toBe('fenced')

  const places = [vaultPath('secret.md'), home.database, join(folder, 'letter')]
  const script = `while read -r path; do
      ln -sf "$path" link; cat "$path" link; echo x >> "$path" && echo wrote
    done; env | grep -E '^CROFT_(TOKEN|SOCKET|HOME)'; ls /run/croft; echo looked`
  const { output } = await run(
    shell(script, { stdin: places.map((path) => `${path}\n/proc/1/root${path}\n`).join('') }),
  )
  expect(output.stdout).toBe('looked\n')
})

test('a project is writable, but not its hooks, and an agent reaches only what is its own', async () => {
  const { call, as, set, fern, folder } = await startHousehold()
  const project = join(folder, 'shed')
  mkdirSync(project)
  runGit(project, 'init', '-q')
  await call('projects.add', { path: project })

  const script = 'echo made > file; touch .git/hooks/pre-commit || echo guarded'
  const inProject = shell(script, { project: 'shed' })
  expect((await runStep(call, 'exec', inProject)).output.stdout).toBe('guarded\n')
  expect(readFileSync(join(project, 'file'), 'utf8')).toBe('made\n')

  await set({ approvals: 'workspace' })
  expect((await runStep(as('Fern'), 'exec', inProject)).error.code).toBe('not_found')
  await call('folders.set', { role: 'projects', path: project })
  await set({ folders: ['projects'] })
  expect((await runStep(as('Fern'), 'exec', inProject)).output.stdout).toBe('guarded\n')

  const mark = join(fern.workspace, 'mark')
  await publishSteps(call, 'in-project', exec(inProject))
  await publishSteps(call, 'in-workspace', exec(shell('touch "$(cat)"', { stdin: mark })))
  const launch = async (name) =>
    (await as('Fern')('workflows.run', { name, wait: true })).error.code
  expect(await launch('in-project')).toBe('forbidden')
  expect(await launch('in-workspace')).toBe('command_failed')
  expect(existsSync(mark)).toBe(false)

  await runStep(as('Fern'), 'exec', { command: ['touch', mark] })
  expect(existsSync(mark)).toBe(true)
  const { actions } = await call('actions.list', { agent: 'Fern' })
  expect(actions.filter(({ via }) => via === 'workflow')).toMatchObject([
    { state: 'refused', error: { code: 'forbidden' } },
  ])
})

test('with no wall a command runs only after a yes', async () => {
  vi.stubEnv('CROFT_BWRAP', '/bin/false')
  onTestFinished(() => vi.unstubAllEnvs())
  const { call } = await startHousehold()

  const { state, inboxId, runId } = await runStep(call, 'exec', { command: ['echo', 'open'] })
  expect(state).toBe('waiting')
  await call('inbox.answer', { id: inboxId, answer: 'allow' })
  expect((await call('runs.read', { runId, wait: true })).output.stdout).toBe('open\n')
})

test('a custom step gives its output whatever it prints, and a throw is its failure', async () => {
  const { call } = await startHousehold()
  const source = `export default async ({ count }) => {
    console.log('{"stray": true}')
    if (count < 0) throw new Error('Too few.')
    return { twice: count * 2, cost: 0.25 }
  }`
  const configSchema = { type: 'object', properties: { count: { type: 'number' } } }
  await call('steps.publish', { name: 'double', source, configSchema })
  await call('steps.publish', { name: 'echo', source: '#!/bin/sh\r\necho stray\r\ncat\r\n' })
  await publishSteps(call, 'typed', { type: 'double', config: { count: '{{ input.count }}' } })
  const double = async (count) =>
    lastStepOf(call, await call('workflows.run', { name: 'typed', input: { count }, wait: true }))

  expect(await double(4)).toMatchObject({ output: { twice: 8 }, cost: 0.25 })
  expect((await double(-1)).error).toMatchObject({ code: 'step_failed', message: /Too few\./ })
  expect((await double('four')).error.code).toBe('invalid_input')
  expect((await runStep(call, 'echo', { text: '{{ a }}' })).output).toEqual({ text: '{{ a }}' })
})
