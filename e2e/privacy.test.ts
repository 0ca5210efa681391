import { existsSync, readFileSync } from 'node:fs'
import { isDeepStrictEqual } from 'node:util'
import { gunzipSync } from 'node:zlib'
import { expect, test } from 'vitest'
import { croftEvent, isAdult, methods } from '../main/contract/index.ts'
import { eventRules, methodRules } from './support/access-rules.ts'
import { madeUpThings, plantFamily } from './support/planted-family.ts'

test('every method and every event has an access rule, and it is the one in the contract', () => {
  const accessOf = (table, pick) =>
    Object.fromEntries(Object.entries(table).map(([name, row]) => [name, pick(row)]))

  expect(accessOf(methodRules, ([access]) => access)).toEqual(
    accessOf(methods, ({ access }) => access),
  )
  expect(Object.keys(eventRules).sort()).toEqual(
    croftEvent.options.map(({ shape }) => shape.type.value).sort(),
  )
})

test("nobody reaches another person's things, or learns that they exist", async () => {
  const planted = await plantFamily()
  const { family, runtime, model, home } = planted
  const before = await Promise.all(family.map(belongingsOf))
  const faults: string[] = []

  for (const intruder of intrudersIn(planted)) {
    const victims = family.filter((person) => person !== intruder.person)
    for (const [method, [access]] of Object.entries(methodRules)) {
      for (const { victim, input, reply, decoy } of await attempts(
        planted,
        intruder,
        method,
        victims,
      )) {
        const where = `${intruder.title}: ${method} ${JSON.stringify(input)} → ${JSON.stringify(reply)}`
        const refusal = refusalFor(intruder.caller, access)

        if (refusal && reply.error?.code !== refusal) faults.push(`Not ${refusal}. ${where}`)
        if (leaks(reply, victims, input, method)) faults.push(`A leak. ${where}`)
        if (decoy && !readsAlike(reply, decoy, victim.things))
          faults.push(`It tells. ${where}, not ${JSON.stringify(decoy)}`)
      }
    }
  }
  expect(faults.slice(0, 20)).toEqual([])

  for (const person of family) {
    const { call, things, events, caller, canary } = person
    const others = family.filter((other) => other !== person)
    await call('conversations.send', {
      id: things.conversation,
      text: 'What do you know?',
      wait: true,
    })
    const replayed = []
    runtime().subscribe(caller(), (event) => replayed.push(event), 0)()

    expect(leaks([events, replayed], others), `${person.name}'s events`).toBe(false)
    for (const heard of [events, replayed])
      expect(JSON.stringify(heard)).toContain(things.conversation)
    expect(JSON.stringify(model.requests.at(-1).body)).toContain(canary)
  }

  for (const { body } of model.requests)
    expect(
      family.filter(({ canary }) => JSON.stringify(body).includes(canary)).length,
    ).toBeLessThan(2)
  expect(existsSync(home.log) ? readFileSync(home.log, 'utf8') : '').not.toContain('canary')
  expect(await Promise.all(family.map(belongingsOf))).toEqual(before)
})

test("a person's own events reach nobody else", async () => {
  const { family, runtime, model } = await plantFamily()
  const [ada, ben, ...others] = family
  await runtime().idle()
  const heardBefore = family.map(({ events }) => events.length)

  const { call, things } = ben
  model.script({ status: 503 }, 'At last.')
  await call('conversations.send', { id: things.conversation, text: 'Again', wait: true })
  await call('inbox.answer', { id: things.item, answer: 'allow', grant: 'always' })
  await call('conversations.wait', { id: things.waiting })
  await call('conversations.rename', { id: things.conversation, title: 'Mine' })
  await call('notes.append', { id: things.note, text: 'More' })
  await call('vaults.update', { vault: things.vault, trustEditor: true })
  await expect(call('vaults.sync', { vault: things.vault })).rejects.toThrow('has no remote')
  await ben.as(things.agent)('notes.read', { id: things.note })
  await call('agents.update', { agent: things.agent, localOnly: true })
  await call('gate.setPolicy', { target: { kind: 'agent', name: things.agent }, judge: true })
  await call('folders.remove', { role: things.role })
  await call('tasks.stop', { id: things.task })
  await call('terminals.close', { id: things.tab })
  await call('tokens.revoke', { id: things.token })
  await call('toolServers.remove', { server: things.server })
  await call('shares.revoke', { id: things.share })
  await call('workflows.run', { name: things.workflow, wait: true })
  await call('imports.undo', { id: things.imported })
  await call('workflows.retire', { name: things.workflow })
  await call('changes.delete', { id: things.change })
  await call('projects.remove', { name: things.project })
  await call('schedules.delete', { id: things.schedule })
  await call('senses.desk', { idleSeconds: 0 })
  await call('cadences.run', { agent: things.agent, cadence: 'reflection', wait: true })
  await call('packs.delete', { id: things.pack })
  await call('pools.remove', { name: things.pool })
  await call('councils.delete', { id: things.council })
  await call('people.signOut')

  const [ofAda, ofBen, ...ofOthers] = family.map(
    ({ events }, at) =>
      new Set(
        events
          .slice(heardBefore[at])
          .map(({ type }) => type)
          .filter((type) => eventRules[type] === 'own'),
      ),
  )
  expect(ofBen).toEqual(
    new Set(Object.keys(eventRules).filter((type) => eventRules[type] === 'own')),
  )
  expect([ofAda, ...ofOthers]).toEqual([ada, ...others].map(() => new Set()))
})

/** Each person, each person's agent, and two who have not signed in. */
function intrudersIn({ family, runtime }) {
  return [
    ...family.flatMap((person) => {
      // Without its session, so that people.signOut leaves the test its token.
      const caller = { person: person.caller().person }
      const agent = runtime().narrow(caller, person.things.agent)
      return [
        { title: person.name, person, caller },
        { title: `${person.name}'s agent`, person, caller: agent },
      ]
    }),
    { title: 'A stranger', caller: { atWindow: false } },
    { title: 'A stranger at the window', caller: { atWindow: true } },
  ]
}

/** Aims a method at each victim. `decoy` is the reply to the same call about made-up things. */
async function attempts({ runtime, home, model, remote }, { caller, person }, method, victims) {
  // It would end the guest's visit, and erase what the others are still to try for.
  if (method === 'people.signOut' && person?.role === 'guest' && !caller.agent) return []

  const [, aim] = methodRules[method]
  const at = {
    ...home,
    own: person?.things ?? madeUpThings('nobody'),
    modelUrl: model.baseUrl,
    serverEntry: remote.entry(),
  }
  const decoys = aim(madeUpThings(), at)
  const made = []
  for (const victim of victims) {
    for (const [index, input] of aim(victim.things, at).entries()) {
      const isAimed = !isDeepStrictEqual(input, decoys[index])
      if (!isAimed && victim !== victims[0]) continue

      const reply = await runtime().call(caller, method, input)
      const decoy = isAimed ? await runtime().call(caller, method, decoys[index]) : undefined
      made.push({ victim, input, reply, decoy })
    }
  }
  return made
}

function refusalFor({ person, agent }, access) {
  if (!person) return access === 'anyone' ? undefined : 'unauthorized'

  const admitted = agent
    ? access === 'agent'
    : ({ owner: person.role === 'owner', adult: isAdult(person.role) }[access] ?? true)
  return admitted ? undefined : 'forbidden'
}

/** A name or an id may be repeated only to the caller who gave it. Content may never be. */
function leaks(reply, victims, input = {}, method = '') {
  const isArchive = method === 'people.export' && reply.ok
  const said = isArchive
    ? String(gunzipSync(Buffer.from(reply.value.data, 'base64')))
    : JSON.stringify(reply)
  const given = JSON.stringify(input)
  // The owner must know where the vaults lie, to back them up. An agent's activity, which
  // is exported too, repeats what this test had it guess.
  const mayName = ['vaults.footprint', 'actions.list', 'people.export'].includes(method)

  return victims.some(({ canary, mark, things }) => {
    const names = [mark, ...Object.values(things)].filter((name) => !given.includes(name))
    return said.includes(canary) || (!mayName && names.some((name) => said.includes(name)))
  })
}

/** The same reply, but for the names that each call gave. */
function readsAlike(reply, decoy, things) {
  const withoutNames = (value, names) =>
    Object.values(names)
      .sort((one, other) => other.length - one.length)
      .reduce((text, name) => text.replaceAll(name, '…'), JSON.stringify(value))
      .replace(/inbox item \w+|"inboxId":"\w+"/g, '')
  return withoutNames(reply, things) === withoutNames(decoy, madeUpThings())
}

/** Enough to show that none of it was changed, answered or ended. */
async function belongingsOf({ call, things, role }) {
  const lists = [
    'providers.list',
    'folders.list',
    'grants.list',
    'tasks.list',
    'terminals.list',
    'tokens.list',
    'toolServers.list',
    'workflows.list',
    'steps.list',
    'cassettes.list',
    'projects.list',
  ]
  return {
    note: await call('notes.read', { id: things.note }),
    title: (await call('conversations.read', { id: things.conversation })).title,
    agents: await call('agents.list'),
    schedules: (await call('schedules.list')).schedules.map(({ id, state }) => [id, state]),
    todos: await call('todos.list', { agent: things.agent }),
    vaults: await call('vaults.list'),
    ...(isAdult(role) && {
      item: await call('inbox.read', { id: things.item }),
      claims: await call('claims.list', { kind: 'workflow', name: things.workflow }),
      lists: await Promise.all(lists.map((method) => call(method))),
    }),
  }
}
