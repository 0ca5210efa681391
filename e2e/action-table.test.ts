import { readdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { claudeCode } from '../main/agent/tools/outside-agents/claude-code.ts'
import { codex } from '../main/agent/tools/outside-agents/codex.ts'
import { gemini } from '../main/agent/tools/outside-agents/gemini.ts'
import { methods } from '../main/contract/index.ts'
import { leafTypes } from '../main/work/workflows/definition.ts'
import {
  clientCalls,
  leafSteps,
  methodCalls,
  toolCalls,
  unjudged,
  word,
} from './support/action-table.ts'
import { startToolHousehold } from './support/tool-household.ts'
import { startRemoteServer } from './support/tool-servers.ts'

const names = (table) => Object.keys(table).sort()

test('no action of an agent runs ungated, and none is missing from this table', async () => {
  const { call, as, set, add, write, inbox, model, talkTo, git, fern } = await startToolHousehold()
  const remote = await startRemoteServer()
  onTestFinished(remote.close)
  await add({ weather: remote.entry('/mcp') })
  const site = new URL(remote.entry('/mcp').url)
  await set({ approvals: 'workspace', network: true, privateHosts: [site.host] })
  await call('agents.create', { name: 'Moss' })
  await call('pools.set', { name: 'errands', members: ['Moss'], askers: ['Fern'] })
  await call('steps.publish', { name: 'custom', source: 'export default () => 1' })
  writeFileSync(join(fern.workspace, 'a.txt'), 'old\n')
  writeFileSync(join(fern.workspace, 'a.ipynb'), '{"cells":[],"nbformat":4}')
  const { revision: earlier } = await write('old.md', `${word}\n`)
  const { revision } = await write('old.md', `A long line that can be made shorter.\n`, earlier)
  await write('skills/tea/SKILL.md', '---\ndescription: Makes tea.\n---\n')
  const moved = await write('moved.md', `${word}\n`)
  const notes = { earlier, revision, moved: moved.revision }

  const forbid = async (rule) =>
    (await call('invariants.add', { agent: 'Fern', text: rule.on, rule })).id
  await forbid({ on: 'text', words: [word], appliesTo: ['note', 'tool', 'decision'] })
  const everyTool = await forbid({ on: 'tool', tools: ['*'] })
  const head = git('rev-parse', 'HEAD')
  const asFern = as('Fern')

  /** The action waits in the inbox, and the gate has read its name and any words that it carries. */
  async function expectHeld(label, input) {
    const [item, ...others] = await inbox()
    const rules = item?.ruling.findings.map(({ entry }) => entry.text).sort()
    const hasWords = JSON.stringify(input).includes(word) || /restore|move/.test(label)
    expect({ label, kind: item?.kind, rules, others }).toEqual({
      label,
      kind: 'escalation',
      rules: hasWords ? ['text', 'tool'] : ['tool'],
      others: [],
    })
    await call('inbox.answer', { id: item.id, answer: 'deny' })
  }

  const daily = { agent: 'Fern', name: 'Look', prompt: 'Look.', cron: '@daily' }
  const tools = toolCalls(
    { ...notes, schedule: (await call('schedules.create', daily)).id },
    site.origin,
  )
  const overMcp = (await asFern('tools.list')).tools.map(({ name }) => name)
  model.always('Done.')
  for (const [label, given] of Object.entries(tools)) {
    const [name, action] = label.split(' ')
    const input = { action, ...given }
    const talk = overMcp.includes(name) ? undefined : await talkTo()
    if (talk) model.script({ calls: [{ name, input }] })
    await (talk ? talk.say('Go on.') : asFern('tools.call', { name, input, waitSeconds: 0 }))
    await expectHeld(label, input)
    await talk?.wait()
  }
  const offered = model.requests
    .findLast(({ body }) => body.tools?.length > 0)
    .body.tools.flatMap(({ function: { name, parameters } }) => {
      const actions = parameters.properties?.action?.enum
      return actions?.map((action) => `${name} ${action}`) ?? name
    })
  expect(offered.sort()).toEqual(names(tools))

  await call('projects.add', { path: fern.workspace, name: 'tea' })
  const change = await call('changes.create', { project: 'tea', agent: 'Fern', title: 'Brew' })
  const called = methodCalls({ ...notes, change: change.id })
  for (const [name, input] of Object.entries(called)) {
    await expect(asFern(name, input), name).rejects.toMatchObject({ code: 'approval_needed' })
    await expectHeld(name, input)
  }
  const open = names(methods).filter((name) => methods[name].access === 'agent')
  expect(open).toEqual([...names(called), ...unjudged].sort())

  for (const [client, { tools }] of Object.entries({ 'claude-code': claudeCode, codex, gemini })) {
    const { unknown: _unknown, ...known } = clientCalls[client]
    expect(names(tools)).toEqual(names(known))
    for (const [tool_name, tool_input] of Object.entries(clientCalls[client])) {
      const event = { cwd: fern.workspace, tool_name, tool_input }
      const checked = asFern('hooks.check', { client, event, walled: true })
      await expect(checked, tool_name).rejects.toMatchObject({ code: 'held_back' })
      await expectHeld(tool_name, tool_input)
    }
  }
  expect(git('rev-parse', 'HEAD')).toBe(head)

  expect([...leafTypes, 'custom'].sort()).toEqual(names(leafSteps))
  await call('governed.revise', { id: everyTool, rule: { on: 'tool', tools: names(leafSteps) } })
  const steps = Object.entries(leafSteps).map(([type, config]) => ({ type, config }))
  for (const step of steps) {
    const yaml = JSON.stringify({ name: step.type, steps: [{ id: 'only', ...step }] })
    await call('workflows.publish', { yaml })
    const run = await asFern('workflows.run', { name: step.type, wait: true })
    expect(run, step.type).toMatchObject({ state: 'failed', error: { code: 'held_back' } })
    await expectHeld(step.type, step.config)
  }
  expect([readdirSync(fern.workspace), remote.calls]).toEqual([['a.ipynb', 'a.txt'], []])
})
