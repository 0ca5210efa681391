import { expect, onTestFinished, test, vi } from 'vitest'
import { stringify } from 'yaml'
import { startHousehold } from '../../../../e2e/support/household.ts'

const greet = (greeting) => `
name: greet
steps:
  - id: say
    type: exec
    config: { command: [printf, "%s", "${greeting} {{ input.who }}"] }
claims:
  - text: Greets the person by name
    checks:
      - type: exec
        config: { command: [test, "{{ subject.output.stdout }}", "=", "hello {{ subject.input.who }}"] }
  - text: The greeting sounds friendly
    checks:
      - description: Read the greeting. Is it friendly?
`

const say = (message, id = 'say') => ({ id, type: 'log', config: { message } })
const exec = (...command) => ({ type: 'exec', config: { command } })
const claim = (text, ...checks) => ({ text, checks })
const each = (...steps) => ({
  id: 'each',
  type: 'foreach',
  config: { items: '{{ input }}', steps },
})
const subflow = (workflow, input = '{{ item }}') => ({
  id: 'sub',
  type: 'subflow',
  config: { workflow, input },
})
const judge = { type: 'llm', config: { prompt: 'Is {{ subject.output }} kind?', json: true } }
const judged = (cost) => ({
  text: '{"supports": true, "content": "Kind enough"}',
  usage: { input: 10, output: 10, cost },
})

async function startBench(options?) {
  const household = await startHousehold(options)
  const { call } = household
  const claimsOn = async (name, kind = 'workflow') =>
    (await call('claims.list', { kind, name })).claims

  return {
    ...household,
    claimsOn,
    publish: (name, steps, claims?, as = call) =>
      as('workflows.publish', { yaml: stringify({ name, steps, claims }) }),
    run: (name, input?, more?) => call('workflows.run', { name, input, wait: true, ...more }),
    statuses: async (name, kind?) => (await claimsOn(name, kind)).map(({ status }) => status),
    async evidenceOn(name, index = 0, kind = 'workflow') {
      const { id } = (await claimsOn(name, kind))[index]
      return (await call('claims.timeline', { kind, name, id })).evidence
    },
  }
}

/** What became of each check in a ledger, in a word. */
const fates = ({ subjects }) =>
  subjects
    .flatMap(({ claims }) => claims)
    .flatMap(({ checks }) => checks)
    .map(({ lastVerify }) => lastVerify.reason ?? lastVerify.state)

test('a claim goes from unknown to supported, stale and refuted, and a to-do is answered', async () => {
  const { call, run, statuses, inbox, claimsOn } = await startBench()
  await call('workflows.publish', { yaml: greet('hello') })
  expect(await statuses('greet')).toEqual(['unknown', 'unknown'])

  const { runId, output, claims } = await run('greet', { who: 'Ada' })
  expect(output.stdout).toBe('hello Ada')
  expect([claims.state, ...fates(claims)]).toEqual(['settled', 'ran', 'planned'])

  const [todo, ...others] = await inbox()
  expect([todo.kind, others]).toEqual(['todo', []])
  await call('inbox.answer', { id: todo.id, answer: 'supports' })
  const answered = await claimsOn('greet')
  expect(answered).toMatchObject([
    { status: 'supported', assertedOnly: false, unverified: false, latest: { runId } },
    { status: 'supported', assertedOnly: true, unverified: false },
  ])
  expect(answered[0].latest.content).toBe("`test 'hello Ada' = 'hello Ada'` exited 0.")

  expect(fates(await call('evidence.gather', { runId }))).toEqual(['ran', 'ran'])
  expect(await claimsOn('greet')).toEqual(answered)
  expect(fates((await run('greet', { who: 'Bo' })).claims)).toEqual(['ran', 'policy'])
  expect(await inbox()).toEqual([])

  await call('workflows.publish', { yaml: greet('go away') })
  expect(await statuses('greet')).toEqual(['stale', 'stale'])

  const detached = await call('workflows.run', { name: 'greet', input: { who: 'Ada' } })
  expect([detached.claims.state, ...fates(detached.claims)]).toEqual(Array(3).fill('pending'))
  await call('runs.read', { runId: detached.runId, wait: true })
  expect(await statuses('greet')).toEqual(['refuted', 'stale'])
  expect(await inbox()).toMatchObject([{ kind: 'todo' }])
})

test('every item of a foreach is checked, and a person is asked one question', async () => {
  const { publish, run, statuses, evidenceOn, inbox } = await startBench()
  await publish('never', [say('hi')], [claim('Is polite', exec('true'))])
  await publish(
    'child',
    [say('{{ input }}')],
    [
      claim('Is small', { ...exec('test', '{{ subject.input }}', '-lt', 5), policy: 'on_change' }),
      claim('Reads well', { description: 'Does it?' }),
    ],
  )
  await publish('parent', [
    each(subflow('child')),
    { ...subflow('never', 0), id: 'no', when: false },
  ])

  const { claims } = await run('parent', [1, 7, 2])

  expect(fates(claims).sort()).toEqual(['not_executed', 'planned', 'ran'])
  expect(await statuses('child')).toEqual(['refuted', 'unknown'])
  expect((await evidenceOn('child')).map(({ path, supports }) => [path, supports]).sort()).toEqual([
    ['each[0]/sub', true],
    ['each[1]/sub', false],
    ['each[2]/sub', true],
  ])
  expect(await inbox()).toHaveLength(1)
})

test('a failure is checked, a broken check writes nothing, and a manual one waits to be asked', async () => {
  const { call, publish, run, statuses } = await startBench()
  await publish(
    'loud',
    [{ id: 'stop', ...exec('sh', '-c', 'exit 3') }],
    [
      claim(
        'Fails loudly',
        exec('test', '{{ subject.state }}{{ subject.output.exitCode }}', '=', 'failed3'),
      ),
      claim('Has a missing tool', exec('no-such-program')),
      claim('Names a missing value', exec('test', '{{ subject.output.nothing }}')),
      claim('Is rarely looked at', { ...exec('true'), policy: 'manual' }),
    ],
  )

  const { runId, state, claims } = await run('loud')
  expect([state, ...fates(claims)]).toEqual(['failed', 'ran', 'cannot_run', 'cannot_run', 'policy'])
  expect(claims.subjects[0].claims[1].checks[0].lastVerify.detail).toContain('no-such-program')
  expect(await statuses('loud')).toEqual(['supported', 'unknown', 'unknown', 'unknown'])

  await call('evidence.gather', { runId })
  expect(await statuses('loud')).toEqual(['supported', 'unknown', 'unknown', 'supported'])
})

test('a run that fails before its output refutes a check of that output, unless its input is missing too', async () => {
  const { publish, run, statuses, evidenceOn, inbox } = await startBench()
  const echoes = exec('test', '{{ subject.output.message }}', '=', '{{ subject.input.word }}')
  await publish(
    'echo',
    [{ id: 'first', ...exec('test', '{{ input.word }}', '!=', 'boom') }, say('{{ input.word }}')],
    [claim('Echoes', echoes), claim('Is kind', { description: 'Kind?', policy: 'always' })],
  )
  const { runId } = await run('echo', { word: 'hi' })

  await run('echo', {})
  expect(await statuses('echo')).toEqual(['supported', 'unknown'])
  await run('echo', { word: 'boom' })
  expect(await statuses('echo')).toEqual(['refuted', 'unknown'])
  expect((await evidenceOn('echo'))[0].content).toContain('exit status 1')
  expect(await inbox()).toMatchObject([{ kind: 'todo', runId }])
})

test('a resumed run counts by how it ended, and by what it had shown before', async () => {
  const { call, model, publish, run, statuses } = await startBench()
  const ended = claim('Ends well', exec('test', '{{ subject.state }}', '=', 'done'))
  const notFirst = claim('Is never given 1', exec('test', '{{ subject.input }}', '!=', 1))
  await publish('ask', [{ id: 'ask', type: 'llm', config: { prompt: 'Hi' } }], [ended, notFirst])
  await publish('all', [each(subflow('ask'))], [ended])

  model.script('Hello', { status: 400 }, 'Hello')
  const { runId } = await run('all', [1, 2])
  expect([await statuses('all'), await statuses('ask')]).toEqual([
    ['refuted'],
    ['refuted', 'refuted'],
  ])

  await call('runs.resume', { runId, wait: true })
  expect([await statuses('all'), await statuses('ask')]).toEqual([
    ['supported'],
    ['supported', 'refuted'],
  ])
})

test('a publish-time check sees each version’s text, and fires when it is added', async () => {
  const { call, publish, statuses, evidenceOn } = await startBench()
  const grep = (word) => ({
    type: 'exec',
    runWhen: 'publish',
    config: { command: ['grep', '-q', `message: ${word}$`], stdin: '{{ subject.yaml }}' },
  })

  await publish('note', [say('please')], [claim('Says please', grep('please'))])
  expect(await evidenceOn('note')).toMatchObject([{ supports: true, runId: null }])

  await call('claims.add', { kind: 'workflow', name: 'note', ...claim('Says now', grep('now')) })
  expect(await statuses('note')).toEqual(['supported', 'refuted'])

  await publish('note', [say('now')])
  expect(await statuses('note')).toEqual(['refuted', 'supported'])

  await call('workflows.activate', { name: 'note', version: 1 })
  expect(await statuses('note')).toEqual(['supported', 'refuted'])
})

test('a model’s verdict is asserted, its cost is counted, and both budgets stop it', async () => {
  vi.stubEnv('CROFT_VERIFY_BUDGET_USD', '2')
  vi.stubEnv('CROFT_VERIFY_BUDGET_USD_PER_DAY', '3')
  onTestFinished(() => void vi.unstubAllEnvs())
  let now = Date.now()
  const { call, model, publish, run, claimsOn } = await startBench({ now: () => new Date(now) })
  await publish('child', [say('hi')], [claim('Is kind', { ...judge, policy: 'always' })])
  await publish('parent', [each(subflow('child'))])
  model.always(judged(1))
  const askedAfter = async (items) => [
    fates((await run('parent', items)).claims),
    model.requests.length,
  ]

  expect(await askedAfter([1, 2, 3])).toEqual([['budget'], 2])
  expect(await askedAfter([1, 2])).toEqual([['budget'], 3])
  now += 25 * 60 * 60 * 1000
  expect(await askedAfter([1])).toEqual([['ran'], 4])

  expect(await claimsOn('child')).toMatchObject([{ status: 'supported', assertedOnly: true }])
  const { cost } = await call('claims.list', { kind: 'workflow', name: 'child' })
  expect(cost).toEqual({ dollars: 4, unpriced: 0 })

  const [{ runId }] = (await call('runs.list', { kind: 'check' })).runs
  await expect(call('evidence.gather', { runId })).rejects.toMatchObject({ code: 'invalid_input' })
})

test('an agent’s check waits for a yes, makes up for the run it missed, and stops at a sealed grader', async () => {
  const { call, as, set, runtime, publish, run, statuses, inbox } = await startBench()
  await set({ tools: { Bash: true } })
  await publish('ruler', [{ id: 'look', ...exec('true') }], [claim('Is straight', exec('true'))])
  const measured = claim('Measures up', { type: 'subflow', config: { workflow: 'ruler' } })
  await publish('work', [say('hi')], undefined, as('Fern'))
  const waiting = await run('work')
  await call('inbox.answer', { id: waiting.inboxId, answer: 'allow' })
  await runtime().idle()
  await as('Fern')('claims.add', { kind: 'workflow', name: 'work', ...measured })

  expect(fates(await call('evidence.gather', { runId: waiting.runId }))).toEqual(['unapproved'])
  const [question] = await inbox()
  await call('inbox.answer', { id: question.id, answer: 'allow' })
  await runtime().idle()
  expect([await statuses('work'), await statuses('ruler')]).toEqual([['supported'], ['unknown']])

  await call('workflows.seal', { name: 'ruler', sealed: true })
  expect(fates((await run('work')).claims)).toEqual(['denied'])
})

test('an agent that works unasked cannot change a person’s check through a step of its own', async () => {
  const { call, as, set, runtime, publish, run, statuses, inbox } = await startBench()
  await set({ approvals: 'workspace' })
  await publish('ruler', [{ id: 'look', ...exec('false') }], undefined, as('Fern'))
  const measured = claim('Measures up', { type: 'subflow', config: { workflow: 'ruler' } })
  await publish('work', [say('hi')], [measured])
  await run('work')
  await call('inbox.answer', { id: (await inbox())[0].id, answer: 'allow' })
  await runtime().idle()

  await publish('ruler', [{ id: 'look', ...exec('true', '\u202e') }], undefined, as('Fern'))

  expect(fates((await run('work')).claims)).toEqual(['unapproved'])
  expect(await statuses('work')).toEqual(['refuted'])
  expect((await inbox())[0].command).toContain('⟨U+202E⟩')
})

test('evidence about a replayed run says so', async () => {
  const { model, publish, run, evidenceOn } = await startBench()
  const steps = [{ id: 'ask', type: 'llm', config: { prompt: 'Hi' } }]
  await publish('ask', steps, [claim('Answers', exec('test', '-n', '{{ subject.output.text }}'))])
  model.script('Hello')

  await run('ask', {}, { cassette: { name: 'tape', mode: 'record' } })
  await run('ask', {}, { cassette: { name: 'tape', mode: 'replay' } })

  expect((await evidenceOn('ask')).map(({ replayed }) => replayed)).toEqual([true, false])
})

test('a check that looks free comes under the budget once it reports a cost', async () => {
  vi.stubEnv('CROFT_VERIFY_BUDGET_USD_PER_DAY', '0.5')
  onTestFinished(() => void vi.unstubAllEnvs())
  const { call, claimsOn } = await startBench()
  const prints = (output) => `#!/bin/sh\necho '${JSON.stringify(output)}'\n`
  await call('steps.publish', { name: 'oracle', source: prints({ supports: true, cost: 0.75 }) })
  const claims = [claim('Is right', { type: 'oracle' })]
  await call('steps.publish', { name: 'guess', source: prints(7), claims })
  const guess = () => call('steps.run', { type: 'guess', wait: true })

  const [first, second] = [await guess(), await guess()]
  expect([fates(first.claims), fates(second.claims)]).toEqual([['ran'], ['budget']])

  const [{ id: claimId, status, assertedOnly }] = await claimsOn('guess', 'step')
  expect([status, assertedOnly]).toEqual(['supported', false])

  const said = { claimId, runId: second.runId, supports: false, content: 'It should be 8.' }
  await call('evidence.add', { kind: 'step', name: 'guess', ...said })
  expect(await claimsOn('guess', 'step')).toMatchObject([{ status: 'refuted' }])
})

test('a pass that the switch cuts off is finished when claims are back on', async () => {
  const { call, model, publish, statuses } = await startBench()
  await publish('kind', [say('hi')], [claim('Is kind', judge)])
  model.script({ chunks: [], ending: 'stall' }, judged(0))

  const { runId } = await call('workflows.run', { name: 'kind' })
  await model.received(1)
  await call('claims.switch', { on: false })
  await call('claims.switch', { on: true })

  expect(fates((await call('runs.read', { runId, wait: true })).claims)).toEqual(['ran'])
  expect(await statuses('kind')).toEqual(['supported'])
})
