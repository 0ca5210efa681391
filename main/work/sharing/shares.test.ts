import { expect, test } from 'vitest'
import { startHousehold } from '../../../e2e/support/household.ts'

const refusalOf = (calling) =>
  calling.then(
    () => 'allowed',
    (error) => error.toJSON(),
  )

test('a shared conversation is what was said until then, as previewed, and no more', async () => {
  const ada = await startHousehold()
  const [bob, kit] = [await ada.addPerson('Bob'), await ada.addPerson('Kit', 'child')]
  await bob.call('agents.create', { name: 'Moss' })
  await ada.write('core/SECRET-NAME.md', 'SECRET-TEXT')
  const reading = { name: 'soul_vault', input: { action: 'read', note: 'core/SECRET-NAME.md' } }
  ada.model.script(
    { reasoning: 'SECRET-THOUGHT', calls: [reading] },
    'Try the coast.',
    'SECRET-LATER',
  )
  const talk = await ada.talkTo()
  await talk.say('Where shall we go?')
  expect(JSON.stringify(await talk.messages())).toMatch(/SECRET-THOUGHT.*SECRET-TEXT/)

  const source = { kind: 'conversation', id: talk.id }
  const { text, fingerprint } = await ada.call('shares.preview', source)
  const sharing = { ...source, to: ['bob'], expectedFingerprint: fingerprint }
  const { id } = await ada.call('shares.create', sharing)
  await talk.say('SECRET-AFTERTHOUGHT')
  await expect(ada.call('shares.create', sharing)).rejects.toMatchObject({
    code: 'revision_conflict',
  })

  expect(text).toBe('### Ada\n\nWhere shall we go?\n\n### Fern\n\nTry the coast.\n')
  expect(await bob.call('shares.read', { id })).toEqual({
    id,
    kind: 'conversation',
    title: 'Where shall we go?',
    from: 'Ada',
    at: expect.any(String),
    text,
  })
  await expect(bob.call('shares.preview', source)).rejects.toMatchObject({ code: 'not_found' })

  const found = async () => (await bob.as('Moss')('notes.search', { query: 'coast' })).hits.length
  await expect(bob.as('Moss')('shares.read', { id })).rejects.toMatchObject({ code: 'forbidden' })
  expect(await found()).toBe(0)
  await bob.call('shares.save', { id, agent: 'Moss' })
  expect(await bob.call('shares.save', { id, agent: 'Moss' })).toEqual({
    id: 'soul://moss.bob/library/shared/Where shall we go-2.md',
  })
  expect(await found()).toBe(2)

  const tries = () =>
    Promise.all(
      [
        kit.call('shares.read', { id }),
        kit.call('shares.dismiss', { id }),
        bob.call('shares.revoke', { id }),
      ].map(refusalOf),
    )
  const whileItExists = await tries()
  await ada.call('shares.revoke', { id })
  expect(whileItExists).toEqual(await tries())
  expect(await refusalOf(bob.call('shares.read', { id }))).toMatchObject({ code: 'not_found' })
})

test('a note goes to everyone but guests without its frontmatter, or into the shared vault', async () => {
  const ada = await startHousehold()
  const [bob, kit, gil] = [
    await ada.addPerson('Bob'),
    await ada.addPerson('Kit', 'child'),
    await ada.addPerson('Gil', 'guest'),
  ]
  const note = await ada.write('core/Soup.md', '---\ndescription: SECRET\n---\nLeeks.\n')
  const send = (to) => ada.call('shares.create', { kind: 'note', id: note.id, to })

  await expect(send(['Bob', 'Nobody'])).rejects.toMatchObject({ code: 'not_found' })
  await expect(send(['Ada'])).rejects.toMatchObject({ code: 'invalid_input' })
  const { id } = await send('everyone')
  await bob.call('shares.dismiss', { id })

  expect(await kit.call('shares.read', { id })).toMatchObject({ title: 'Soup', text: 'Leeks.\n' })
  for (const { call } of [bob, gil])
    expect(await call('shares.list')).toEqual({ received: [], sent: [] })
  expect((await ada.call('shares.list')).sent).toMatchObject([{ id, to: ['Bob', 'Kit'] }])

  const copy = await ada.call('shares.copyToHousehold', { id: note.id })
  expect(copy.id).toBe('soul://shared/library/Soup.md')
  expect((await bob.call('notes.read', copy)).text).not.toContain('SECRET')
  expect((await bob.call('notes.history', copy)).entries).toMatchObject([{ author: 'Ada' }])
  await expect(ada.call('shares.copyToHousehold', { id: note.id })).rejects.toMatchObject({
    code: 'revision_conflict',
  })
})
