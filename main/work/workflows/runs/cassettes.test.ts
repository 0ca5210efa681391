import { expect, test } from 'vitest'
import { outcome } from '../../../../e2e/support/family.ts'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { say, serveForTest, workflowsThrough } from '../../../../e2e/support/workflow-bench.ts'
import { homeAt } from '../../../base/home/index.ts'
import { openStore } from '../../../base/store/index.ts'
import { portableJson } from './values.ts'

const secrets = ['header-secret', 'query-secret', 'cookie-secret']

test('a cassette replays in order without a call, keeps no secret, and fails aloud', async () => {
  const house = await startHousehold()
  const flows = workflowsThrough(house.call)
  let calls = 0
  const url = await serveForTest((request, response) => {
    response.setHeader('Set-Cookie', 'visit=cookie-secret')
    response.end(`call ${++calls} ${request.url} ${request.headers.authorization}`)
  })
  const get = (id) => ({
    id,
    type: 'http',
    config: {
      url: `${url}/{{ input.page }}?api_key=query-secret`,
      headers: { Authorization: 'Bearer header-secret' },
    },
    retry: 3,
    onError: say('caught', 'caught'),
  })
  await flows.publish('fetch', [
    get('one'),
    get('two'),
    say('all', '{{ one.body }}|{{ two.body }}'),
  ])
  const using = (mode, page = 'a', name = 'tape') =>
    flows.run('fetch', { page }, { cassette: { name, mode } })

  const recorded = await using('record')
  const replayed = await using('replay')

  expect(recorded.output.message).toMatch(/^call 1 \/a.*\|call 2 \/a/)
  expect(replayed.output).toEqual(recorded.output)
  const ends = (await flows.log(replayed)).filter(({ type }) => type === 'step.end')
  expect(ends.map((event) => event.replayed)).toEqual([true, true, undefined])
  expect((await house.call('cassettes.list')).cassettes).toMatchObject([{ name: 'tape', calls: 2 }])

  const missed = await using('replay', 'b')
  expect(missed.error.code).toBe('cassette_miss')
  expect(await flows.paths(missed, 'step.start')).toEqual(['one'])
  expect(await outcome(using('replay', 'a', 'other'))).toBe('cassette_miss')
  const overAdas = { cassette: { name: 'tape', mode: 'record' } }
  expect(await outcome(workflowsThrough(house.as('Fern')).run('fetch', {}, overAdas))).toBe(
    'forbidden',
  )

  await house.restart(() => {
    const store = openStore(house.home)
    const stored = ['run_events', 'cassette_calls'].map((table) =>
      store.all(`SELECT * FROM ${table}`),
    )
    store.run(`UPDATE cassette_calls SET answer = '{"outp'`)
    store.close()
    for (const secret of secrets) expect(JSON.stringify(stored)).not.toContain(secret)
  })
  expect((await using('replay')).error.code).toBe('cassette_damaged')
  expect(calls).toBe(2)
})

test('a stored path follows the home when it moves, and other text stays as it was', () => {
  const [before, after] = [portableJson(homeAt('/old "home"')), portableJson(homeAt('/new'))]
  const others = [String.raw`\u007eruns`, '~runs', '\\']

  const stored = before.write([...others, 'at \\/old "home"/runs/a'])

  expect(stored).not.toContain('old')
  expect(after.read(stored)).toEqual([...others, 'at \\/new/runs/a'])
})
