// A home with some of everything in it, and what its people are told when they look.
import { join } from 'node:path'
import { unwrap } from '../../main/contract/index.ts'
import { methodRules } from '../support/access-rules.ts'
import { runGit } from '../support/household.ts'
import { plantFamily } from '../support/planted-family.ts'
import { makeShop, texts } from '../support/shop.ts'

/** A new kind of stored thing belongs here or in planted-family.ts, so that the next release keeps one. */
export async function liveInAHome() {
  const household = await plantFamily()
  const { call, write, talkTo, model, runtime, family } = household
  const agent = 'Fern'

  const talk = await talkTo()
  for (let turn = 0; turn < 12; turn++)
    await talk.say(`Line ${turn}: ${'olives and figs, '.repeat(20)}`)
  await call('conversations.compact', { id: talk.id, strategy: 'summary' })
  model.script({
    calls: [{ name: 'soul_vault', input: { action: 'append', note: 'food.md', text: 'Figs.' } }],
  })
  await call('cadences.run', { agent, cadence: 'reflection', wait: true })

  const { id, revision } = await write('old.md', 'The spare key lies under the third flowerpot.')
  await call('notes.delete', { id, expectedRevision: revision })
  await write(
    'skills/tea/SKILL.md',
    '---\nname: tea\ndescription: Makes tea.\n---\nWarm the pot. See [[food]].',
  )
  await call('todos.add', { agent, title: 'Write a poem', energy: 'generative' })
  const schedule = await call('schedules.create', {
    agent,
    name: 'News',
    prompt: 'Any news?',
    cron: '0 8 * * 1',
    timeZone: 'Europe/Oslo',
  })
  await call('schedules.run', { id: schedule.id, wait: true })
  await call('pools.set', { name: 'Research', members: [family[0].things.agent], askers: [agent] })
  await call('rejections.add', { agent, idea: 'Keep bees', reason: 'Stings' })
  await call('invariants.add', {
    agent,
    text: 'No marzipan',
    rule: { on: 'text', words: ['marzipan'] },
  })
  await call('gate.setPolicy', { target: { kind: 'agent', name: agent }, policy: 'strict' })
  await call('projects.onboard', { id: family[0].things.projectId })
  await call('atmosphere.choose', { agent, palette: 'dusk' })
  await call('senses.setPolicy', { act: 'suspend', policy: 'never' })
  await call('children.setRules', { name: 'Cleo', dailyTokens: 50_000, adultsRead: true })
  await call('agents.update', { agent, folders: [family[0].things.role], cadences: true })
  await talk.say('One more.')
  await call('agents.create', { name: 'Moss', standing: 'steward' })
  await call('access.grant', { vault: 'fern', steward: 'Moss' })
  await call('agents.rename', { agent: 'Moss', name: 'Ivy' })
  await call('backups.setDaily', { folder: household.folder, wait: true })
  runGit(household.folder, 'init', '--bare', 'remote.git')
  await call('sync.link', {
    vault: 'fern',
    url: join(household.folder, 'remote.git'),
    label: 'laptop',
    automatic: false,
  })
  await call('vaults.sync', { vault: 'fern' })
  await seeAChangeThrough(household)
  await call('people.add', { name: 'Eve', role: 'adult', passcode: 'four leaf clover' })
  await runtime().idle()

  const people = family.map(({ name, things, caller }) => ({
    name,
    things,
    id: caller().person.id,
    role: caller().person.role,
  }))
  const fern = {
    ...people[0].things,
    agent,
    vault: 'fern',
    note: 'soul://fern/food.md',
    conversation: talk.id,
  }
  return { ...household, people: [...people, { ...people[0], things: fern }] }
}

/** With its plan's claims, their evidence, a packet and a reviewed result. */
async function seeAChangeThrough({ call, folder }) {
  await call('projects.add', { path: makeShop(folder).path, name: 'shop' })
  const { id } = await call('changes.create', {
    project: 'shop',
    agent: 'Fern',
    title: 'Count in cents',
  })
  for (const [stage, text] of Object.entries(texts)) {
    const revisionIn = ({ stages }) => stages.find((each) => each.stage === stage).revision
    const expectedRevision = revisionIn(await call('changes.read', { id }))
    const written = await call('changes.write', { id, stage, text, expectedRevision })
    await call('changes.approve', { id, stage, revision: revisionIn(written) })
  }
  await call('changes.makePacket', { id })
  await call('changes.submit', { id, report: 'All tests pass.' })
  await call('changes.review', {
    id,
    result: 1,
    decision: 'request_changes',
    feedback: 'They do not.',
  })
}

const looks =
  /\.(list|read|history|log|timeline|artifacts|feed|rules|ownRules|chronology|drafts|policies|turns|of|runs|learned|me|settings|markdown|search|audit|verify)$/
/** These tell of the machine or of the program, or start work. */
const elsewhere =
  /^(models|encoders|clients|terminals|autostart|tools|identity|index|backups|projects\.verify|senses\.(read|settings))/

/** Every look that each person can take at their own things. */
export function looksOf(people, folders) {
  const names = Object.keys(methodRules).filter((name) => looks.test(name) && !elsewhere.test(name))
  return people.flatMap(({ things, ...person }) =>
    names.flatMap((method) =>
      methodRules[method][1](things, { ...folders, own: things }).map((input) => ({
        person,
        method,
        input,
      })),
    ),
  )
}

/** The home's folder is left out, since it lies elsewhere each time. */
export async function answerTo({ person, method, input }, runtime, home) {
  const reply = await runtime.call({ person }, method, input)
  return JSON.parse(
    JSON.stringify(reply).replaceAll(JSON.stringify(home.root).slice(1, -1), 'HOME'),
  )
}

export const callOn =
  (runtime) =>
  async (method, input = {}) =>
    unwrap(await runtime.call(runtime.owner(), method, input))
