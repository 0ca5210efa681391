import { expect, onTestFinished, test, vi } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'

const saying = (name: string, message = 'hi') => `name: ${name}
steps:
  - { id: say, type: log, config: { message: ${message} } }
`
const using = (name: string, type: string, config: object) =>
  `name: ${name}\nsteps:\n  - { id: use, type: ${type}, config: ${JSON.stringify(config)} }\n`
const calling = (name: string, workflow: string) => using(name, 'subflow', { workflow })
const claims = `claims:
  - text: Sounds friendly
    checks:
      - description: Is it friendly?
`
const double = {
  name: 'double',
  source: 'export default ({ n }) => n * 2\n',
  configSchema: { properties: { n: { type: 'number' } }, required: ['n'] },
}

const refusal = (code: string, cause = '') => ({ code, message: expect.stringContaining(cause) })

test('versions are kept by content, and belong to one person', async () => {
  const { call, addPerson, restart } = await startHousehold()
  const publish = (yaml: string) => call('workflows.publish', { yaml })
  const name = 'hälsa'

  expect(await publish(saying(name))).toMatchObject({
    version: 1,
    isNew: true,
    warnings: [expect.stringContaining('no claims')],
  })
  expect(await publish(saying(name, 'hello'))).toMatchObject({ version: 2, isNew: true })
  expect(await publish(saying(name) + claims)).toMatchObject({
    version: 1,
    isNew: false,
    claims: { count: 1, added: 1 },
    warnings: [],
  })

  await restart()
  expect(await call('workflows.read', { name })).toMatchObject({
    yaml: saying(name) + claims,
    activeVersion: 1,
    versions: [{ version: 2 }, { version: 1, author: { kind: 'person', name: 'Ada' } }],
  })

  const ben = await addPerson('Ben')
  await expect(ben.call('workflows.read', { name })).rejects.toMatchObject(refusal('not_found'))
  expect(await ben.call('workflows.publish', { yaml: saying(name, 'yo') })).toMatchObject({
    version: 1,
  })

  await call('workflows.retire', { name })
  expect(await call('workflows.list')).toEqual({ workflows: [] })
  await expect(publish(calling('outer', name))).rejects.toMatchObject(refusal('invalid_input'))
  await call('workflows.activate', { name, version: 2 })
  expect((await call('workflows.list')).workflows).toMatchObject([{ name, version: 2 }])
})

test('a fault blocks the publish, is previewed at the same line, and changes nothing', async () => {
  const { call } = await startHousehold()
  await call('steps.publish', double)
  await call('workflows.publish', { yaml: saying('a') })
  await call('workflows.publish', { yaml: calling('b', 'a') })

  const changed = saying('a', 'changed') + claims
  const faults: [string, number, string][] = [
    [calling('a', 'b'), 3, 'never ends: a → b → a'],
    [using('a', 'double', { n: 'two' }), 3, 'Wrong config for double (n: expected number'],
    [using('a', 'doubel', {}), 3, 'There is no step type'],
    [`${changed}      - type: exce`, 8, 'exce'],
    [`${changed}      - { type: exec, config: { command: ["{{ input.x }}"] } }`, 8, '"input"'],
  ]
  for (const [yaml, line, cause] of faults) {
    const failure = await call('workflows.publish', { yaml }).catch((error) => error)
    expect(failure).toMatchObject(refusal('invalid_input', `Line ${line}: `))
    expect(failure.message).toContain(cause)
    expect((await call('workflows.preview', { yaml })).problems).toEqual([
      { line, message: expect.stringContaining(cause) },
    ])
  }

  const sound = using('a', 'double', { n: '{{ input.n }}' }) + claims
  expect(await call('workflows.preview', { yaml: sound })).toMatchObject({
    problems: [],
    steps: [{ id: 'use', line: 3 }],
  })
  expect((await call('workflows.read', { name: 'a' })).versions).toHaveLength(1)
  expect((await call('claims.list', { kind: 'workflow', name: 'a' })).claims).toEqual([])

  await call('claims.switch', { on: false })
  await expect(call('workflows.publish', { yaml: sound })).rejects.toMatchObject(
    refusal('claims_off'),
  )
  for (const { yaml } of (await call('workflows.examples')).examples) {
    expect(await call('workflows.publish', { yaml })).toMatchObject({ isNew: true, warnings: [] })
  }
})

test('a custom step is checked without being run, and its config is data when it runs alone', async () => {
  const { call } = await startHousehold()
  const publish = (more: object) => call('steps.publish', { ...double, ...more })

  await publish({ description: 'Twice n' })
  expect(await publish({ source: `throw new Error('ran')\n${double.source}` })).toMatchObject({
    version: 2,
  })
  expect(await publish({ source: `\ufeff${double.source.replace('\n', '\r\n')}` })).toMatchObject({
    version: 1,
    isNew: false,
  })

  const faults: [object, string][] = [
    [{ source: '\nexport default (=> 1' }, 'Line 2: This is not valid JavaScript'],
    [{ source: 'module.exports = () => 1' }, 'no default export'],
    [{ source: '#!sh\necho' }, 'whole path'],
    [{ name: 'exec' }, 'built-in'],
    [{ configSchema: { properties: { n: { type: 'nmber' } } } }, 'schema cannot be used'],
    [{ source: '#!/bin/sh\ncat', claims: [{ text: 'Works', checks: [{ type: 'nope' }] }] }, 'nope'],
  ]
  for (const [more, cause] of faults) {
    await expect(publish(more)).rejects.toMatchObject(refusal('invalid_input', cause))
  }
  expect(await call('steps.read', { name: 'double' })).toMatchObject({
    ...double,
    description: 'Twice n',
    versions: { length: 2 },
  })

  const message = 'a {{ b }} {{{ c'
  const run = await call('steps.run', { type: 'log', config: { message }, wait: true })
  expect(run.output).toEqual({ message })
})

test('an agent replaces only its own, and is kept from sealed graders', async () => {
  vi.stubEnv('CROFT_VERIFY_DENY', 'exam-*, quiz')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { call, as, set } = await startHousehold()
  await call('agents.create', { name: 'Moss' })
  const fern = as('Fern')
  const refused = (yaml: string, cause: string, agent = fern) =>
    expect(agent('workflows.publish', { yaml })).rejects.toMatchObject(refusal('forbidden', cause))

  for (const yaml of [saying('mine'), saying('eval/key'), calling('wrapper', 'eval/key')]) {
    await call('workflows.publish', { yaml })
  }
  await call('steps.publish', double)
  await call('steps.seal', { name: 'double', sealed: true })
  await fern('workflows.publish', { yaml: saying('ferns') })
  expect(await fern('workflows.publish', { yaml: saying('ferns', 'again') })).toMatchObject({
    version: 2,
  })

  await refused(saying('mine', 'taken'), 'made by a person')
  await refused(saying('ferns', 'taken'), 'made by another agent', as('Moss'))
  for (const yaml of [
    saying('Grader/new'),
    saying('exam-one'),
    calling('x', 'eval/key'),
    calling('x', 'wrapper'),
    using('x', 'double', { n: 'wrong' }),
    using('x', 'agent', { prompt: 'Go', tools: ['dou*'] }),
  ]) {
    await refused(yaml, 'is sealed')
  }

  const read = (name: string) => fern('workflows.read', { name })
  await expect(read('eval/key')).rejects.toMatchObject(refusal('not_found'))
  await expect(read('wrapper')).rejects.toMatchObject(refusal('forbidden'))
  expect((await fern('steps.list')).steps).toEqual([])
  await expect(call('workflows.seal', { name: 'eval/key', sealed: false })).rejects.toMatchObject(
    refusal('read_only'),
  )

  await call('steps.seal', { name: 'double', sealed: false })
  expect(await fern('steps.read', { name: 'double' })).toMatchObject(double)

  await set({ tools: { Bash: false } })
  await refused(saying('ferns', 'more'), 'Bash is off')
})
