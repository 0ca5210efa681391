import { execFileSync } from 'node:child_process'
import { readdirSync } from 'node:fs'
import fc from 'fast-check'
import { expect, test } from 'vitest'
import { scratchFolder } from '../../../../../e2e/support/household.ts'
import { checkLeafConfig } from '../configs.ts'
import { invocationOf } from './index.ts'

const invoke = (command, v, more = {}) =>
  invocationOf({ command, ...more }, (part) => part.evaluate(() => v))

function printed(command, v, { cwd = '/', ...more } = {}) {
  const { command: words, variables, stdin } = invoke(command, v, more)
  const env = { PATH: process.env.PATH, HOME: '/nowhere', ...variables }
  return execFileSync(words[0], words.slice(1), { cwd, env, input: stdin, encoding: 'utf8' })
}

const syntax = [
  ...[`'`, '"', '\\', '$', '`', ';', '&', '|', '\n', '\t', ' ', '*', '?', '#', '~', '(', ')', '}'],
  ...['$(touch x)', '`touch x`', '; touch x', '\nEOF\ntouch x\n', 'a[$(touch x)]', '>x', '$HOME'],
  ...['${TEMPLATE_VALUE_1?}', '{{ v }}', '-v', '-n', '%s', 'é', 'ā', '😀', 'word'],
]
const values = fc.array(fc.constantFrom(...syntax), { maxLength: 6 }).map((all) => all.join(''))

/** Each line of script, with what it must print. */
const places = [
  ['printf "[%s]" {{ v }}', (v) => `[${v}]`],
  ['printf "[%s]" a{{ v }}b{{ v }}', (v) => `[a${v}b${v}]`],
  ['printf "[%s]" "it\'s {{ v }}."', (v) => `[it's ${v}.]`],
  ["printf '[%s]' 'a \"${{ v }}\\' ", (v) => `[a "$${v}\\]`],
  ['printf "[%s]" "$(printf %s. {{ v }} "{{ v }}" \'{{ v }}\')"', (v) => `[${v}.${v}.${v}.]`],
  ['none=; kept={{ v }}; printf "[%s]" "$kept" $none{{ v }}', (v) => `[${v}][${v}]`],
  ['case {{ v }} in {{ v }}) printf same;; *) printf other;; esac', () => 'same'],
  ['case plain in {{ v }}) printf pattern;; *) printf text;; esac', () => 'text'],
  ['for each in {{ v }}; do printf "[%s]" "$each"; done # isn\'t {{ v }}', (v) => `[${v}]`],
  ['show() { printf "[%s]" "$1"; }; [ {{ v }} = "{{ v }}" ] && show {{ v }}', (v) => `[${v}]`],
  ['cat <<EOF; printf %s {{ v }}\n"{{ v }}" \'{{ v }}\'\nEOF', (v) => `"${v}" '${v}'\n${v}`],
  ['cat <<-EOF | cat\n\t$(printf %s. {{ v }})\n\tEOF', (v) => `${v}.\n`],
  ["cat <<'EOF'\n$HOME `a` \\{{ v }} {{ v }}\\\nEOF", (v) => `$HOME \`a\` \\${v} ${v}\\\n`],
]

test.each(['sh', 'bash'])('a value reaches %s as data, whatever quotes it stands in', (shell) => {
  const cwd = scratchFolder()
  const lines = fc.shuffledSubarray(places, { minLength: 6 })
  fc.assert(
    fc.property(values, lines, (v, chosen) => {
      const script = chosen.map(([line]) => line).join('\n')
      expect(printed([shell, '-c', script], v, { cwd })).toBe(
        chosen.map(([, result]) => result(v)).join(''),
      )
    }),
    { seed: 6, numRuns: 20 },
  )
  expect(readdirSync(cwd)).toEqual([])
})

test('a shell is known behind other programs and options, and when it reads its stdin', () => {
  const [v, script] = ['$(echo run); "\'', 'printf %s {{ v }}']
  for (const command of [
    ['env', 'A=1', 'timeout', 5, '/bin/sh', '-ec', script],
    ['bash', '--norc', '-euo', 'pipefail', '-c', '--', script],
    ['find', '.', '-maxdepth', 0, '-exec', 'sh', '-c', script, ';'],
    ['sh', '-c', 'printf %s "$1"', 'sh', '{{ v }}'],
  ])
    expect(printed(command, v)).toBe(v)

  expect(printed(['sh'], v, { stdin: script })).toBe(v)
  expect(invoke(['bash', '-lc', script], v).command.join()).not.toContain(v)
})

test('arithmetic takes whole numbers, as a command printed them too', () => {
  for (const shell of ['sh', 'bash'])
    expect(printed([shell, '-c', 'echo $(( 1-{{ v }} ))'], '-08\n')).toBe('9\n')

  const script = 'for ((i = 0; i < {{ v }}; i++)); do echo {{ v }}; done; [[ {{ v }} -eq 2 ]]'
  expect(printed(['bash', '-c', script], 2)).toBe('2\n2\n')
})

test.each([
  'echo $(( {{ v }} + 1 ))',
  'echo $[ {{ v }} ]',
  '(( {{ v }} ))',
  '[[ {{ v }} -gt 1 ]]',
  'let "n = {{ v }}"',
  'list[{{ v }}]=1',
  'list=([{{ v }}]=1)',
  'echo ${list[{{ v }}]}',
  'echo ${text:{{ v }}}',
  'n={{ v }}; echo $((n + 1))',
  'for n in {{ v }}; do [[ $n -eq 1 ]]; done',
  'declare -i n; n={{ v }}',
  'echo >&{{ v }}',
  'eval echo {{ v }}',
  'line={{ v }}; eval "echo $line"',
  'trap "echo {{ v }}" EXIT',
  'sh -c "echo {{ v }}"',
  'echo echo {{ v }} | sh',
  'python3 <<EOF\nprint("{{ v }}")\nEOF',
  'echo "$(awk \'{ print "{{ v }}" }\' file)"',
  'read {{ v }}',
  'printf -v {{ v }} x',
  '[[ -v {{ v }} ]]',
  'echo `echo {{ v }}`',
  "echo $'{{ v }}'",
  'echo \\{{ v }}',
  'echo "${{ v }}"',
  'echo ${other:-{{ v }}}',
  'true; {{ v }}',
  'echo "{{ v }}',
])('a value that the shell could read twice is refused: %s', (script) => {
  expect(() => invoke(['bash', '-c', script], 'a[$(touch x)]')).toThrow(
    expect.objectContaining({ code: 'invalid_input', remedy: expect.any(String) }),
  )
})

test.each([
  [['node', '-e', 'console.log("{{ v }}")']],
  [['node', '--eval=console.log("{{ v }}")']],
  [['uv', 'run', 'python3.12', '-W', 'ignore', '-uc', 'print("{{ v }}")']],
  [['perl', '-ne', 'print "{{ v }}"']],
  [['awk', '-F', ',', '/{{ v }}/']],
  [['sed', '-n', 's/a/{{ v }}/p']],
  [['env', '-i', 'sh', '-c', 'echo {{ v }}']],
  [['env', '-S', 'echo {{ v }}']],
  [['ssh', 'host', 'echo', '{{ v }}']],
])('only a plain value goes into the code of %j', (command) => {
  expect(invoke(command, 'notes/Åse_2.md').command.join()).toContain('notes/Åse_2.md')
  expect(() => invoke(command, 'a"b')).toThrow(/runs as code/)
})

test.each([
  [['python3', 'tool.py', '-c', '{{ v }}']],
  [['python3', '-m', 'pytest', '-c', '{{ v }}']],
  [['node', '-e', 'console.log(process.argv[1])', '{{ v }}']],
  [['awk', '-v', 'who={{ v }}', '{ print who }']],
  [['sed', '-n', '1p', '{{ v }}']],
  [['grep', 'sed', '{{ v }}']],
])('an argument beside the code takes any value: %j', (command) => {
  expect(invoke(command, 'a"; b').command.join()).toContain('a"; b')
})

test('a script that is too deep or too full to judge quickly is refused', () => {
  for (const script of [
    `echo $((${'1+'.repeat(20_000)}{{ v }}))`,
    `${'$('.repeat(200)}echo {{ v }}${')'.repeat(200)}`,
    'echo {{ v }}\n'.repeat(201),
  ])
    expect(() => invoke(['sh', '-c', script], 1)).toThrow(
      expect.objectContaining({ code: 'too_large' }),
    )
})

test('a value is never a whole script or several arguments, which publishing already says', () => {
  for (const command of ['{{ v }}', ['sh', '-c', ' {{ v }} '], ['node', '-e', '{{ v }}']])
    expect(() => checkLeafConfig('exec', { command })).toThrow(/list|only ever data/)

  expect(() => invoke(['sh', '{{ v[0] }}', '{{ v[1] }}'], ['-c', 'id'])).toThrow(/only ever data/)
  expect(() => invoke(['echo', '{{ v }}'], ['a', 'b'])).toThrow(/is a list/)
})
