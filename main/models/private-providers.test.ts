import { expect, test } from 'vitest'
import { outcome, talk } from '../../e2e/support/family.ts'
import { startHousehold } from '../../e2e/support/household.ts'

test("a private provider is nobody else's to see, use or hear of", async () => {
  const { addPerson, addModel, call, runtime } = await startHousehold()
  const sam = await addPerson('Sam')
  const heard = []
  runtime().subscribe(sam.caller(), ({ type }) => heard.push(type))
  const { id } = await addModel('SECRET', { private: true })
  await call('providers.update', { id, contextWindow: 4096 })

  expect(heard).toEqual([])
  expect((await sam.call('providers.list')).providers).toMatchObject([
    { name: 'Scripted', sharedBy: 'Ada' },
  ])
  for (const method of ['test', 'models', 'update', 'remove'])
    expect(await outcome(sam.call(`providers.${method}`, { id }))).toBe('not_found')
  expect(await outcome(sam.call('agents.create', { name: 'Oak', providerId: id }))).toBe(
    'not_found',
  )
})

test.each([
  ['providers.update', { private: true, name: 'SECRET' }],
  ['providers.remove', {}],
])("after %s, another person's turn fails by name", async (method, change) => {
  const { addPerson, addModel, call, model } = await startHousehold()
  const [sam, big] = [await addPerson('Sam'), await addModel('Big')]
  await sam.call('agents.create', { name: 'Oak', providerId: big.id })
  await call(method, { id: big.id, ...change })

  const chat = await talk(sam, 'Oak')
  const lost = `Oak's model "Big" is no longer shared with you.`
  expect((await chat.say('Hi')).error.message).toBe(lost)
  expect((await sam.call('routes.read', { agent: 'Oak' })).route).toEqual([])
  expect([...big.requests, ...model.requests]).toEqual([])

  const [{ id }] = (await sam.call('providers.list')).providers
  await sam.call('agents.update', { agent: 'Oak', fallbacks: [id] })
  model.script('Hello.')
  expect((await chat.say('Hi')).state).toBe('done')
  expect((await chat.blocks('remark'))[0].text).toContain(lost)
})
