import fc from 'fast-check'
import { expect, test } from 'vitest'
import type { Check, CheckSpec } from '../../../main/contract/index.ts'
import { emptyCheck, formOf, specOf } from './check-form.ts'
import { joinCommand, splitCommand } from './command-line.ts'

test.each([
  ['  npm\ttest ', ['npm', 'test']],
  ['test {{ subject.output }} = "a b"', ['test', '{{ subject.output }}', '=', 'a b']],
  ['echo "is {{ a == "b" }}" \'\'', ['echo', 'is {{ a == "b" }}', '']],
  ['ls C:\\Users $HOME --name="a b" "|"', ['ls', 'C:\\Users', '$HOME', '--name=a b', '|']],
])('%j is split into its words, and nothing is expanded', (line, words) => {
  expect(splitCommand(line)).toEqual(words)
})

test('a command that would not do what it seems to is refused', () => {
  expect(() => splitCommand('npm test && npm run lint')).toThrow('No shell runs the command')
  expect(() => splitCommand('echo "open')).toThrow('is not closed')
})

test('any command that is shown as a line comes back as the same words', () => {
  const unit = fc.constantFrom('a', ' ', '"', "'", '{', '}', '{{', '}}', '|', '\n', '\\', '😀')

  fc.assert(
    fc.property(fc.array(fc.string({ unit, maxLength: 6 }), { maxLength: 4 }), (words) => {
      const line = joinCommand(words)
      if (line !== null) expect(splitCommand(line)).toEqual(words)
    }),
    { seed: 1, numRuns: 3000 },
  )
})

test.each<[string, CheckSpec]>([
  ['command', { type: 'exec', config: { command: ['test', '{{ a }}', '=', 'b c'] } }],
  ['command', { type: 'exec', config: { command: ['true'] }, policy: 'sample', sampleRate: 0.07 }],
  ['step', { type: 'exec', config: { command: ['cat'], stdin: '{{ subject.output }}' } }],
  ['step', { type: 'llm', config: { prompt: 'a\nb' }, description: 'Tone', runWhen: 'publish' }],
  ['question', { description: 'Is it kind?', policy: 'on_change', freshnessDays: 3 }],
])('a check opens as a %s and is saved as it was', (kind, given) => {
  const spec = { policy: 'always', runWhen: 'run', ...given } as const
  const check: Check = { ...spec, id: 'a', summary: '', author: { kind: 'person', name: 'Ada' } }

  expect(formOf(check).kind).toBe(kind)
  expect(specOf(formOf(check))).toEqual(spec)
})

test.each([
  ['url: a\n  method: [', /not YAML.*line 1/],
  ['url: {{ subject.output }}', /needs quotes/],
  ['a: &a [1]\nb: *a', /aliases/],
  ['- a', /names with values/],
])('the config %j is refused with its cause', (config, cause) => {
  expect(() => specOf({ ...emptyCheck, kind: 'step', type: 'http', config })).toThrow(cause)
})
