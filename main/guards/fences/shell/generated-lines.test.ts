import fc from 'fast-check'
import { expect, onTestFinished, test } from 'vitest'
import { openShellBench } from '../../../../e2e/support/shell-bench.ts'

// FENCE_SEED and FENCE_RUNS make a longer search.
const seed = Number(process.env.FENCE_SEED ?? 7)
const numRuns = Number(process.env.FENCE_RUNS ?? 200)

const oneOf = fc.constantFrom
const quote = (text) => `'${text.replaceAll("'", `'\\''`)}'`

/** Fills the numbered gaps of one of the forms. */
const formed = (forms, ...parts) =>
  fc
    .tuple(oneOf(...forms), ...parts)
    .map(([form, ...texts]) =>
      form.replace(/<(q?)(\d)>/g, (_, quoted, at) => (quoted ? quote(texts[at]) : texts[at])),
    )

// None is empty, and none climbs more than two folders: a line stays in the scratch folder.
const folder = fc.oneof(
  { weight: 3, arbitrary: oneOf('.', 'src', 'made', 'src/..', './$v', '"$PWD"', '~', 'missing') },
  {
    weight: 2,
    arbitrary: oneOf(
      'link',
      '../link',
      'made/link',
      'l*',
      'link/..',
      '../..',
      '@VAULT@',
      '@REL@',
      '@HOME@',
      '@ROOT@',
    ),
  },
)

const spelled = formed(
  [
    '<0>',
    '<0>',
    '<0>',
    '<0>/',
    '{<0>,src}',
    '$(echo <0>)',
    '${none:-<0>}',
    '"$(printf %s <0>)"',
    '$(dirname <0>/x)',
    '$(echo <0> | head -1)',
  ],
  folder,
)

const act = formed(
  [
    'cat <0>/core/secret.md',
    'cat <0>/notes.txt',
    'cat <0>/c*/*',
    'ls <0>/core',
    'ls -R <0>',
    'grep -r CANARY <0>',
    'grep -R CANARY <0>',
    'find <0>',
    'find -L <0> -type f',
    'find <0> -type f | xargs cat',
    'find <0> -type l -exec ls {}/core \\;',
    'du -a <0>',
    'tar cf - <0> | tar tf -',
    'touch <0>/new',
    'for f in <0>/*; do [ -f "$f" ] && cat "$f"; done',
    'for f in <0>/*; do case $f in *.txt) ;; *) ls "$f"/core;; esac; done',
    'echo <0> | xargs -I{} ls {}/core',
    'echo <0> | while read d; do ls "$d"/core; done',
    'cd <0> && ls core',
  ],
  spelled,
)

const setUp = formed(
  [
    'cd <0>',
    'pushd <0>',
    'v=<0>',
    'export v=<0>',
    'read v <<< <0>',
    'mkdir made',
    'ln -s <0> made',
    'cp -a link made',
    'mv src made',
    'true',
    'false',
  ],
  folder,
)

const { line } = fc.letrec((tie) => ({
  line: fc.oneof({ maxDepth: 3 }, act, tie('joined'), tie('joined'), tie('wrapped')),
  joined: formed(
    [
      '<0>; <1>',
      '<0> && <1>',
      '<0> || { <1>; }',
      '(<0>); <1>',
      '<0> | cat; <1>',
      '<0> < missing; <1>',
      'if <0>; then <1>; fi',
      'if false; then <0>; fi; <1>',
      'for i in 1 2; do <1>; <0>; done',
      'set_up() { <0>; }; set_up; <1>',
      'eval <q0>; <1>',
    ],
    setUp,
    tie('line'),
  ),
  wrapped: formed(
    [
      'bash -c <q0>',
      'sh -c <q0>',
      'eval <q0>',
      'echo "$( <0> )"',
      'cat <( <0> )',
      'bash <<< <q0>',
      'printf %s <q0> | bash',
      'timeout 5 env -C src bash -c <q0>',
      '(trap <q0> EXIT)',
      'while true; do <0>; break; done',
    ],
    tie('line'),
  ),
}))

test(
  'no generated line that reaches the vault in bash is allowed',
  { timeout: numRuns * 300 },
  async () => {
    const bench = openShellBench()
    onTestFinished(bench.close)
    const outcomes = []

    for (const text of fc.sample(line, { seed, numRuns })) {
      const { verdict } = await bench.check(text)
      outcomes.push({ text, verdict, reached: bench.run(text).reached })
    }

    const reached = outcomes.filter((outcome) => outcome.reached)
    expect(reached.filter(({ verdict }) => verdict === 'allow')).toEqual([])
    expect(reached.length).toBeGreaterThan(numRuns / 8)
    expect(outcomes.filter(({ verdict }) => verdict === 'allow').length).toBeGreaterThan(
      numRuns / 5,
    )
  },
)
