import { delimiter } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { createCroft } from './support/croft-process.ts'
import { makeShop, standInClient, texts } from './support/shop.ts'

test('at each step of a change, the command line says what to do next', async () => {
  const croft = createCroft()
  onTestFinished(() => croft.dispose())
  const client = `echo 'unit: cents' > src/cart.txt; croft claims list`
  croft.env.PATH = standInClient(croft.folder, client) + delimiter + croft.env.PATH
  const { call } = await croft.serve()
  await call('home.setUp', { name: 'Ada' })
  await call('agents.create', { name: 'Fern' })
  await call('projects.add', { path: makeShop(croft.folder).path })
  const { id } = await call('changes.create', { project: 'shop', agent: 'Fern', title: 'Cents' })

  const run = (verb, ...rest) => croft.run(['changes', verb, id, ...rest])
  const follow = ({ stdout }, ...more) =>
    croft.run([...(/^Next: croft (.*?)( [A-Z]+)?$/m.exec(stdout)?.[1].split(' ') ?? []), ...more])

  await follow(await run('write', 'brief', texts.brief))
  expect((await follow(await run('write', 'outline', texts.outline))).stdout).toContain(
    `write ${id} plan --file`,
  )
  expect((await run('write', 'plan', 'Just do it.')).stdout).toContain('The plan has no list')
  const planned = await run('write', 'plan', texts.plan)
  expect(planned.stdout).toContain('(runs: grep -q cents src/cart.txt)')

  const launched = await follow(await follow(await follow(planned)), 'claude-code')
  expect(launched.stderr).toContain("Fern's network is off")
  const [tab] = (await call('terminals.list')).tabs
  for (let output = { offset: 0, isLast: false }; !output.isLast;)
    output = await call('terminals.read', { id: tab.id, after: output.offset })
  expect((await call('terminals.text', { id: tab.id })).text).toContain('For the claims on')
  const params = { name: 'claims', arguments: { action: 'list' } }
  const stdin = `${JSON.stringify({ jsonrpc: '2.0', id: 1, method: 'tools/call', params })}\n`
  const listed = await croft.run(['mcp', '--agent', 'Fern'], { stdin })
  expect(listed.stdout).toContain('a worktree of the project')

  expect((await follow(await run('show'))).stdout).toContain('1 of 1 claim')
  const pushed = await follow(await follow(await run('accept', '1')), 'origin')
  expect(pushed.stdout).toMatch(/Result 1: accepted.*Pushed to [^\n]*\n$/s)
  expect((await run('delete', '--worktree')).stdout).toContain('Its worktree is removed.')
})
