import { expect, test } from 'vitest'
import { createMatcher, sentencesIn, statementsIn } from './statements.ts'

function bringsBack(deleted: string, written: string): boolean {
  const match = createMatcher(statementsIn(deleted))
  return sentencesIn(written).some(({ terms }) => match(terms).length > 0)
}

test.each([
  ['Robin likes olives', '- **robin** LIKED olives.'],
  ['Robin likes olives', 'Olives are something Robin enjoys'],
  ['Robin likes olives', '2031-02-03: learned that Robin is very fond of green olives'],
  ['Robin likes olives and plays the cello', 'Robin loves olives'],
  ['Robin is vegan', 'Remember that Robin is a vegan'],
  ['PIN: 4821', 'The PIN is 4821'],
  ['Zoë déteste les épinards', 'zoe deteste les epinards'],
  ['罗宾喜欢橄榄', '罗宾很喜欢橄榄。'],
])('"%s" comes back as "%s"', (deleted, written) => {
  expect(bringsBack(deleted, written)).toBe(true)
})

test.each([
  ['Robin likes olives', 'Robin likes chess'],
  ['Robin likes olives', 'Sam likes olives'],
  ['Robin likes olives', "Robin doesn't like olives"],
  ['Robin likes olives', 'Robin likes cheese and Sam hates olives'],
  ['Robin has the dentist on Tuesday at 3', 'Robin has the dentist on Tuesday at 4'],
  ["Robin's sister Maya lives in Leeds", "Robin's sister Maya lives in York"],
  ['# Weekly shopping list\n- milk\n- olive oil', '# Weekly shopping list\n- milk\n- olive oil'],
  ['- [ ] water the tomato plants', '- [ ] water the tomato plants'],
])('"%s" does not bar "%s"', (deleted, written) => {
  expect(bringsBack(deleted, written)).toBe(false)
})
