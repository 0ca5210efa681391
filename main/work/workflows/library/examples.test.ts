import { mkdirSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { runGit, startHousehold } from '../../../../e2e/support/household.ts'

async function startWithExamples() {
  const household = await startHousehold()
  const { call } = household
  for (const { yaml } of (await call('workflows.examples')).examples) {
    await call('workflows.publish', { yaml })
  }

  return {
    ...household,
    run: (name, input) => call('workflows.run', { name, input, wait: true }),
    artifact: async ({ runId }, path) =>
      Buffer.from((await call('runs.artifact', { runId, path })).data, 'base64').toString(),
    statuses: async (name) =>
      (await call('claims.list', { kind: 'workflow', name })).claims.map(({ status }) => status),
  }
}

test('split-costs says who pays whom, shows that it adds up, and asks about the receipts', async () => {
  const { run, artifact, statuses, inbox } = await startWithExamples()

  const split = await run('split-costs', {
    costs: 'Ada 42.50 food; Ben 18 petrol\r\nÅsa 0\nada 9,5',
  })
  expect(await artifact(split, 'who-pays-whom.txt')).toBe(
    'Ada paid 52.00\nBen paid 18.00\nÅsa paid 0.00\n\nBen pays Ada 5.33\nÅsa pays Ada 23.33\n',
  )
  expect(await statuses('split-costs')).toEqual(['supported', 'unknown'])
  expect(await inbox()).toHaveLength(1)

  expect(await run('split-costs', { costs: 'Ada 1.234; Ben 0' })).toMatchObject({
    state: 'failed',
    error: { message: expect.stringContaining('not: Ada 1.234') },
  })
  expect(await statuses('split-costs')).toEqual(['supported', 'unknown'])
})

test('release-notes lists the commits since the latest tag', async () => {
  const { folder, call, run, artifact, statuses } = await startWithExamples()
  const path = join(folder, 'shop')
  const git = (...args) =>
    runGit(path, '-c', 'user.name=Ada', '-c', 'user.email=ada@example.com', ...args)
  mkdirSync(path)
  git('init')
  git('commit', '--allow-empty', '-m', 'Begin')
  git('tag', 'v1')
  git('commit', '--allow-empty', '-m', 'Show $(prices) in {{ euros }}')
  await call('projects.add', { path })

  const head = git('rev-parse', '--short', 'HEAD')
  expect(await artifact(await run('release-notes', { project: 'shop' }), 'release-notes.md')).toBe(
    `# Changes in v1..${head}\n\n- Show $(prices) in {{ euros }} (${head})\n`,
  )
  expect(await statuses('release-notes')).toEqual(['supported', 'unknown'])
})
