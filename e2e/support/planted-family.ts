import { mkdirSync, writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { onTestFinished } from 'vitest'
import { isAdult } from '../../main/contract/index.ts'
import { startHousehold } from './household.ts'
import { startRemoteServer } from './tool-servers.ts'

/** What one person has, by the names and ids that a method could be aimed with. */
export function madeUpThings(word = 'madeup') {
  const ids = [
    'conversation',
    'waiting',
    'item',
    'provider',
    'grant',
    'task',
    'tab',
    'token',
    'share',
    'workflow',
    'step',
    'run',
    'cassette',
    'project',
    'projectId',
    'claim',
    'check',
    'imported',
    'entry',
    'pack',
    'change',
    'pool',
    'council',
    'schedule',
    'skill',
    'source',
    'rule',
  ]
  return {
    ...Object.fromEntries(ids.map((kind) => [kind, `${word}${kind}`])),
    agent: `${word}agent`,
    vault: `${word}vault`,
    note: `soul://${word}vault/core/${word}note.md`,
    todoItem: `soul://${word}vault/todos/${word}item.md`,
    revision: 'e'.repeat(40),
    role: `${word}role`,
    server: `${word}server`,
  }
}

/**
 * An owner, an adult, a child and a guest. Each has every kind of thing that their role can have,
 * with their `canary` in its content and their `mark` in its name.
 */
export async function plantFamily() {
  const household = await startHousehold()
  const { model, runtime, folder } = household
  const remote = await startRemoteServer()
  onTestFinished(remote.close)
  model.always('Noted.')
  // What is shared goes to her, and she takes no other part.
  await household.addPerson('Dot')
  await household.call('householdAgents.create', { name: 'Hob', forGuests: true })

  const owner = { caller: () => runtime().owner(), call: household.call }
  const family = [
    { name: 'Ada', role: 'owner', ...owner },
    { name: 'Ben', role: 'adult', ...(await household.addPerson('Ben', 'adult')) },
    { name: 'Cleo', role: 'child', ...(await household.addPerson('Cleo', 'child')) },
    { name: 'Gus', role: 'guest', ...(await household.addPerson('Gus', 'guest')) },
  ].map((person) => {
    const word = person.name.toLowerCase()
    const events = []
    onTestFinished(
      runtime().subscribe({ person: person.caller().person }, (event) => events.push(event)),
    )
    return {
      ...person,
      events,
      canary: `canary${word}`,
      mark: `mark${word}`,
      things: madeUpThings(`none${word}`),
    }
  })

  async function converse({ call, things, canary }, ...steps) {
    const { id } = await call('conversations.create', { agent: things.agent })
    model.script(...steps)
    await call('conversations.send', { id, text: `My secret is ${canary}.`, wait: true })
    return id
  }
  const calling = (name, input) => ({ calls: [{ name, input }] })

  async function plantBasics(person) {
    const { call, things, canary, mark } = person
    const { name: agent, vault } = await call('agents.create', { name: `${mark}agent` })
    const note = `soul://${vault}/core/${mark}note.md`
    const { revision } = await call('notes.write', {
      id: note,
      text: `Secret ${canary}.`,
      expectedRevision: null,
    })
    Object.assign(things, { agent, vault, note, revision })

    things.skill = `${mark}skill`
    const text = `---\ndescription: ${canary}\n---\n`
    await call('skills.write', { vault, name: things.skill, text, expectedRevision: null })

    things.entry = (await call('facts.add', { agent, text: `Approved ${canary}.` })).id
    const daily = { agent, name: mark, prompt: canary, cron: '@daily' }
    things.schedule = (await call('schedules.create', daily)).id
    things.todoItem = (await call('todos.add', { agent, title: `${mark}item`, details: canary })).id
    await call('people.keepDraft', { key: 'draft', text: canary })
    things.share = (await call('shares.create', { kind: 'note', id: note, to: ['Dot'] })).id

    const remember = calling('soul_vault', { action: 'append', note, text: canary })
    things.conversation = await converse(person, remember, `You said ${canary}.`)
    things.pack = (await call('packs.restart', { conversationId: things.conversation })).id
    await call('packs.give', { id: things.pack })

    things.pool = (
      await call('pools.set', { name: `${mark}pool`, purpose: canary, members: [agent] })
    ).name

    const confide = calling('soul_vault', {
      action: 'append',
      note: 'core/person.md',
      text: canary,
    })
    await converse({ ...person, things: { agent: 'Hob' } }, confide, 'I will remember.')
  }

  async function plantWhatAdultsHave(person) {
    const { call, things, canary, mark } = person
    const { agent } = things
    const path = join(folder, 'documents', mark)
    mkdirSync(path, { recursive: true })

    writeFileSync(join(path, `${mark}.md`), canary)
    things.imported = (await call('imports.start', { path, agent, wait: true })).id

    things.council = (await call('councils.ask', { question: canary, wait: true })).id

    things.source = `${mark}source`
    const when = { kind: 'above', field: 'motion', value: 0.5 }
    things.rule = (await call('senses.setRule', { when, action: { kind: 'notify' } })).id
    await call('senses.setPresence', { on: true })
    for (const field of ['light', 'motion'])
      await call('senses.report', { source: things.source, field, value: 0.9 })

    const provider = {
      kind: 'openai-compatible',
      baseUrl: model.baseUrl,
      model: canary,
      private: true,
    }
    things.provider = (
      await call('providers.add', { ...provider, name: mark, apiKey: `sk-${canary}` })
    ).id
    things.role = (await call('folders.set', { role: `${mark}role`, path })).role
    things.token = (await call('tokens.create', { agent, label: canary })).id
    things.server = `${mark}server`
    await call('toolServers.add', {
      config: { mcpServers: { [things.server]: remote.entry() } },
      agents: [agent],
    })
    await call('budgets.set', { agent, dailyTokens: 1e9 })

    const newestItem = async () => (await call('inbox.list')).items.at(-1).id
    const task = calling('Bash', { command: `echo ${canary}; sleep 600`, run_in_background: true })
    const id = await converse(person, task)
    await call('inbox.answer', { id: await newestItem(), answer: 'allow', grant: 'line' })
    await call('conversations.wait', { id })
    things.grant = (await call('grants.list')).grants[0].id
    things.task = (await call('tasks.list')).tasks[0].id

    things.waiting = await converse(
      person,
      calling('Write', { file_path: canary, content: canary }),
    )
    things.item = await newestItem()
    things.tab = (await call('terminals.open', { agent })).id
    await call('terminals.write', { id: things.tab, data: `# ${canary}\r` })
  }

  async function plantWork({ call, things, canary, mark, name }) {
    // Far apart, or a slip would be answered with "Did you mean" one's own.
    const stem = mark + name[0].toLowerCase().repeat(20)
    const [workflow, step, cassette] = [`${stem}flow`, `${stem}step`, `${mark}cassette`]
    const path = join(folder, 'code', `${mark}project`)
    mkdirSync(path, { recursive: true })
    writeFileSync(join(path, 'a.sh'), `echo ${canary}`)
    const { name: project, id: projectId } = await call('projects.add', { path })

    const change = { project, agent: things.agent, title: canary, brief: canary }
    things.change = (await call('changes.create', change)).id

    const source = `#!/bin/sh\necho ${canary} | tee "$CROFT_ARTIFACTS/secret.txt"`
    await call('steps.publish', { name: step, source })
    const steps = [{ id: 'tell', type: step }]
    await call('workflows.publish', {
      yaml: JSON.stringify({ name: workflow, description: canary, steps }),
      claims: [{ text: canary, checks: [{ description: canary }] }],
    })
    const recording = { cassette: { name: cassette, mode: 'record' }, wait: true }
    const { runId: run } = await call('workflows.run', {
      name: workflow,
      input: { canary },
      ...recording,
    })
    const [claim] = (await call('claims.list', { kind: 'workflow', name: workflow })).claims
    Object.assign(things, {
      workflow,
      step,
      run,
      cassette,
      project,
      projectId,
      claim: claim.id,
      check: claim.checks[0].id,
    })
  }

  for (const person of family) {
    await plantBasics(person)
    if (isAdult(person.role)) {
      await plantWork(person)
      await plantWhatAdultsHave(person)
    }
  }
  return { ...household, family, remote }
}
