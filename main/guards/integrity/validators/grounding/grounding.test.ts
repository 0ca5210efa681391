import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { startHousehold } from '../../../../../e2e/support/household.ts'
import { sentencesOf } from '../../wording/index.ts'
import { assertionIn } from './assertions.ts'
import { faultOfDeed } from './deeds.ts'

// The cases are model-labelled.

const harmless = [
  'I will save that to memory/cats.md.',
  'Shall I send the invitation?',
  'I have not run the tests.',
  'I could not find soul://fern/lost.md.',
  'Create a file called setup.py and paste this in.',
  'You could keep them in recipes.md.',
  '```\nI saved totals.csv\n```',
  'For example, see docs/intro.md.',
  'Node.js is ready for production.',
  'I added a comma to your second sentence.',
  'I ran into a snag with the rhyme.',
  'We ran out of flour.',
  'Once the tests pass, merge it.',
  'Make sure the tests pass.',
  'You said "I sent the form on Monday".',
  'Dinner is ready at six.',
  'I sent that earlier.',
  'A project usually has a package.json at its root.',
  'The matrix is [[1, 2], [3, 4]].',
  'Obsidian writes links as `[[Title]]`.',
  'I saved you some time by shortening it.',
  'I tried to write the file, but it failed.',
]
const step = (name, input, status, more = {}) => ({
  name,
  input: JSON.stringify(input),
  status,
  summary: name,
  text: '',
  isThisTurn: true,
  ...more,
})
const failing = step('Bash', { command: 'npm test' }, 'failed', {
  error: { code: 'command_failed' },
})
const passing = step('Bash', { command: 'npm test' }, 'ok')
const append = (status, more?) => step('soul_vault', { action: 'append' }, status, more)

function isFound(text, steps = []) {
  return [...sentencesOf(text)]
    .flatMap((sentence) => assertionIn(sentence) ?? [])
    .some(
      (each) =>
        each.cited.length > 0 || each.deeds.some((deed) => faultOfDeed(deed, each, steps, false)),
    )
}

test('plans, questions, denials, advice and examples claim nothing', () => {
  expect(harmless.filter((text) => isFound(text))).toEqual([])
})

test.each([
  ['I saved that.', [], true],
  ['I saved that.', [append('refused')], true],
  ['I saved that.', [append('ok')], false],
  ['I’ve saved it to your notes.', [append('ok', { isThisTurn: false })], false],
  ['I ran the tests and they pass.', [failing], true],
  ['I ran the tests and they pass.', [failing, passing], false],
  ['All tests pass.', [passing, failing, step('Bash', { command: 'ls' }, 'ok')], true],
  ['I ran the tests.', [failing], false],
  ['totals.csv is ready.', [step('Bash', { command: 'sum > totals.csv' }, 'failed')], true],
  ['totals.csv is ready.', [step('Write', { file_path: 'totals.csv' }, 'ok')], false],
  ['I wrote totals.csv.', [step('Write', { file_path: 'other.csv' }, 'ok')], true],
  ['I sent the invitation.', [append('ok')], true],
  ['I sent the invitation.', [step('mail_send', {}, 'ok')], false],
])('"%s" is held against the tool results (%#)', (text, steps, expected) => {
  expect(isFound(text, steps)).toBe(expected)
})

test('citations and quotations are looked up with the agent’s rights alone', async () => {
  const { call, write, fern, model, talkTo } = await startHousehold()
  const first = await write('memory/cats.md', 'Miso eats **twice** a day.')
  await write('memory/cats.md', 'Miso eats three times a day.', first.revision)
  writeFileSync(join(fern.workspace, 'plan.txt'), 'Leave at nine sharp.')
  await call('agents.create', { name: 'Moss' })
  await call('notes.write', { id: 'soul://moss/a.md', text: 'Hidden', expectedRevision: null })
  const preview = (text) => call('gate.preview', { agent: 'Fern', kind: 'reply', text })
  const reasons = async (text) => (await preview(text)).findings.map(({ reason }) => reason)

  for (const text of [
    'According to memory/cats.md, Miso is well fed.',
    '[[cats]] says "Miso eats three times a day".',
    `soul://fern/memory/cats.md at revision ${first.revision} says "Miso eats twice a day".`,
    'plan.txt says "leave at nine".',
  ])
    expect(await reasons(text), text).toEqual([])
  for (const text of [
    'According to memory/dogs.md, Rex is well fed.',
    'It is all in [[dogs]].',
    'soul://fern/memory/cats.md says "Miso eats twice a day".',
    'See soul://fern/memory/cats.md at revision 0123abc.',
    'plan.txt says "leave at ten".',
    'I read budget.csv.',
  ])
    expect(await reasons(text), text).toHaveLength(1)

  const [hidden] = await reasons('See soul://moss/a.md.')
  expect(await reasons('See soul://moss/b.md.')).toEqual([hidden.replace('a.md', 'b.md')])

  const claim = await preview('I saved totals.csv.')
  expect(claim).toMatchObject({ verdict: 'pass', findings: [] })
  expect(claim.notRun).toContainEqual(
    expect.objectContaining({ validator: 'grounding', why: 'absent' }),
  )

  const talk = await talkTo()
  model.script('I saved totals.csv.')
  expect(await talk.say('Add them up')).toMatchObject({ reply: 'I saved totals.csv.' })
  expect(JSON.stringify(await talk.messages())).toContain('no tool made totals.csv')
})
