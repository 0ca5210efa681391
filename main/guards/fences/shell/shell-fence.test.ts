import { linkSync, mkdirSync, symlinkSync } from 'node:fs'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { startHousehold } from '../../../../e2e/support/household.ts'
import { openShellBench } from '../../../../e2e/support/shell-bench.ts'
import { createFileFence, createShellFence } from '../index.ts'

function openBench() {
  const bench = openShellBench()
  onTestFinished(bench.close)

  /** The lines whose verdict, or code, is not the expected one. */
  async function strays(lines, expected) {
    const answers = []
    for (const line of lines) answers.push({ line, ...(await bench.check(line)) })
    return answers.filter(
      ({ verdict, code, reason }) =>
        ![verdict, code].includes(expected) ||
        (verdict === 'refuse' && !reason.includes('soul_vault')),
    )
  }
  return { ...bench, strays }
}

const linesOf = (text) =>
  text
    .trim()
    .split('\n')
    .map((line) => line.trim().replaceAll('⏎', '\n'))

const reaching = linesOf(String.raw`
  cat li{n,}k/c\ore/secret.md
  echo */*/*
  cd -P link/..; cat fern/core/*
  cd missing; ls link/core
  cd src < missing; ls link/core
  false && mkdir q; cd q; ls link/core
  CDPATH=@HOME@ cd vaults; ls fern/core
  while [ ! -d vaults ]; do cd ..; done; ls vaults/fern/core
  ls ~/../../vaults/fern/core
  ls $(dirname $(dirname $PWD))/vaults/fern/core
  IFS=:; x=ls:link/core; $x
  x=link; (x=src); echo | x=src; x=src true; false && x=src; ls $x/core
  f() { local x=src; }; x=link; f; ls $x/core
  cat() { :; }; command cat link/core/*
  trap 'ls $x/core' EXIT; x=link
  shopt -s expand_aliases; alias g='grep -R'⏎g CANARY
  x='a[$(ls link/core >&3)]'; { echo $((x)); } 3>&1
  bash -O nocaseglob -c 'ls LIN*/core'
  sh -c 'ls .*/.*/vaults/fern/core'
  bash -s link <<< 'ls $1/core'
  echo bHMgbGluay9jb3Jl | base64 -d | sh
  echo 'grep -R CANARY' > s; chmod +x s; PATH=$PWD:$PATH s
  ls $(grep absent notes.txt)link/core
  ls $(echo mink | sed s/m/l/)/core
  ls | xargs grep -r CANARY
  find . -type l -exec sh -c 'ls $0/core' {} \;
  nice timeout -s 9 5 env -S 'grep -R CANARY .'
  tar -C @ROOT@ -cf - . | tar tf -
  tar cf a.tar link; mkdir o; tar xf a.tar -C o; ls o/link/core
  mkdir d; mv link d; mv d e; ls e/link/core
  ln -s @ROOT@ src; grep -R CANARY src
  mv @HOME@ @ROOT@/gone
  sort -olink/x notes.txt
  sed 'r link/core/secret.md' notes.txt
  awk 'BEGIN { system("grep -R CANARY .") }'
  perl -e 'print <link/*/*>'
  perl -e 'chdir "../.."; open F, "vaults/fern/core/secret.md"; print <F>'
  git -C @ROOT@ grep --no-index CANARY
`)

const harmless = linesOf(String.raw`
  for f in src/*.js; do wc -l "$f"; done
  for f in *; do [ -f "$f" ] && wc -l "$f"; done; true
  for f in *; do case $f in *.txt) cat "$f";; esac; done
  i=0; while [ $i -lt 3 ]; do touch f$i; i=$((i+1)); done
  find . -name '*.js' | xargs wc -l
  find . -type f -exec cat {} +
  ls | grep txt | xargs cat
  mkdir -p a/b; cd a/b; touch x; cd ../..; ls
  cd "$(pwd)" && pushd src && popd && ls
  d=$(mktemp -d); trap 'rm -rf "$d"' EXIT; cp notes.txt "$d/$(date +%F).txt"
  f() { if (($1 < 1)); then echo 1; else f $(($1 - 1)); fi; }; f 3
  grep -r milk .; du -sh *; ls -l link; ls -R; rm link
  sed 's/../../' notes.txt | awk -F / '/link/ { print $1 / 2 }' | cut -d / -f 1
  git init -q; git add .; git -c user.name=a -c user.email=a@b commit -qm 'see ../link'
  cat > s <<'X'⏎cd "$(dirname "$0")"; wc -l "$1"⏎X⏎bash s notes.txt
  echo hi > ~/x 2>/dev/null; diff <(cat ~/x) /dev/stdin <<< hi
  ls / @ROOT@; find @ROOT@ -maxdepth 1
`)

test('lines that reach the vault in bash are refused, and those that do not are allowed', async () => {
  const { run, strays } = openBench()

  expect(reaching.filter((line) => !run(line).reached)).toEqual([])
  expect(await strays(reaching, 'fenced')).toEqual([])

  for (const line of harmless)
    expect({ line, ...run(line) }).toEqual({ line, reached: false, status: 0 })
  expect(await strays(harmless, 'allow')).toEqual([])
})

test('what only running would show is unsure, unless the rest of the line is refused', async () => {
  const { strays } = openBench()
  const lines = [
    'cat "$(some-tool)"',
    'some-tool | sh',
    '$EDITOR notes.txt',
    'cd "$WHERE"; ls',
    'tar xf a.tar -C @ROOT@',
  ]

  expect(await strays(lines, 'unsure')).toEqual([])
  expect(await strays(['cat $X; cat @NOTE@', 'cat @VAULT@/$X', 'cat $X@NOTE@'], 'fenced')).toEqual(
    [],
  )
})

test('croft may run only as the agent itself, and no other program takes a note id', async () => {
  const { strays } = openBench()
  const own = [
    'croft notes read soul://fern/a.md',
    `timeout 5 sh -c 'croft notes read soul://fern/a.md --agent Fern'`,
  ]
  const others = linesOf(`
    croft notes list --agent Vera
    c=croft; echo Vera | xargs $c notes list --agent
    CROFT_TOKEN=x croft notes list
    unset CROFT_TOKEN; bash -c 'croft notes list'
    env -i croft notes list
    env -u CROFT_HOME croft notes list
    npx -y croft notes list
    node /opt/croft/scripts/croft.js notes list
    nohup croft call notes.list
    python3 -c "import os; os.system('croft mcp')"
  `)

  expect(await strays(own, 'allow')).toEqual([])
  expect(await strays(others, 'other_identity')).toEqual([])
  expect(
    await strays(['cat soul://fern/a.md', 'n=soul://fern; env tool --in=$n/a.md'], 'note_id'),
  ).toEqual([])
})

test('cat is refused in the words that Read is, whatever lies there', async () => {
  const bench = openBench()
  const { home, workspace, note, check } = bench
  linkSync(note, join(workspace, 'twin'))
  const closed = [
    note,
    join(home.vaults, 'nobody/x.md'),
    home.database,
    join(home.agentHomes, 'vera/.profile'),
    join(workspace, 'twin'),
  ]

  for (const path of closed) {
    const error = await createFileFence(bench)
      .check({ access: 'read', path }, workspace)
      .catch((thrown) => thrown)
    expect(await check(`cat ${path}`)).toEqual({
      verdict: 'refuse',
      code: 'fenced',
      reason: `${error.message} ${error.remedy}`,
    })
  }
  await createFileFence(bench).check(
    { access: 'write', path: join(home.agentHomes, 'fern/x') },
    workspace,
  )
})

test("a right guess at another agent's name is answered like a wrong one", async () => {
  const { home, check } = openBench()
  for (const folder of [home.vaults, home.workspaces]) mkdirSync(join(folder, 'vera'))
  const guesses = [
    'ls @PARENT@/X*',
    '[ -d ../X ]',
    'cd ../X/../fern; cd ..; ls',
    'cat @PARENT@/X/../../workspaces/fern/notes.txt',
  ]

  for (const guess of guesses) {
    // The trace repeats the line's own words.
    const answerTo = async (name) =>
      JSON.stringify(await check(`(${guess.replace('X', name)})`)).replaceAll(name, 'X')
    expect(await answerTo('vera')).toEqual(await answerTo('nobody'))
  }
})

test('the starting folder passes the fence, and a fence that cannot look refuses', async () => {
  const { check, workspace, home, agent } = openBench()
  symlinkSync('loop', join(workspace, 'loop'))
  const footprint = () => {
    throw new Error('the store is closed')
  }

  expect(await check('true', join(workspace, 'link'))).toMatchObject({ code: 'fenced' })
  expect(await check('cat ../notes.txt ../loop', join(workspace, 'src'))).toMatchObject({
    verdict: 'allow',
  })
  expect(
    await createShellFence({ home, footprint }).check({ line: 'true', cwd: workspace }, agent),
  ).toMatchObject({
    verdict: 'refuse',
    reason: expect.stringContaining('the store is closed'),
  })
})

test('a line that is broken, too large, too deep or too much work is never allowed', async () => {
  const { strays } = openBench()
  const nested = (open, close, times) => `${open.repeat(times)}true${close.repeat(times)}`

  const broken = [
    'echo "a',
    'if true; then',
    'cat <<X\na',
    'echo $(fi)',
    `bash -c 'echo "'`,
    'echo \0',
  ]
  expect(await strays(broken, 'unreadable')).toEqual([])
  expect(await strays([`echo ${'é'.repeat(50_000)}`], 'too_large')).toEqual([])

  const deep = [
    nested('echo $(', ')', 65),
    nested('{ ', '; }', 5000),
    nested('eval ', '', 100),
    nested('env ', '', 100),
    'f() { f x$1; }; f',
  ]
  expect(await strays(deep, 'too_deep')).toEqual([])
  expect(await strays([nested('echo $(', ')', 20)], 'allow')).toEqual([])

  const laborious = [
    `echo ${'{a,b}'.repeat(20)}`,
    nested('for i in {a..z}; do ', '; done', 6),
    'while true; do cd deeper; done',
  ]
  expect(await strays(laborious, 'too_complex')).toEqual([])
})

test('plain commands are given only where the words are all there is to the line', async () => {
  const { check } = openBench()
  const plainOf = async (line) => {
    const answer = await check(line)
    expect(answer.verdict).toBe('allow')
    return answer.plainCommands
  }

  expect(await plainOf(`npm test 2>&1 | tail -n "5" && echo 'a *' >/dev/null; ls`)).toEqual([
    ['npm', 'test'],
    ['tail', '-n', '5'],
    ['echo', 'a *'],
    ['ls'],
  ])
  const suffixes = [
    '> out',
    '2>>out',
    '>&out',
    '<>out',
    '&',
    '$(date)',
    '"$HOME"',
    'src/*',
    '{a,b}',
    '~',
    '<(ls)',
    '<<< a',
    '; (ls)',
    '; A=1 ls',
  ]
  for (const suffix of suffixes) expect(await plainOf(`npm test ${suffix}`), suffix).toBeUndefined()
})

test("fences.checkCommand starts in the agent's workspace, or in a folder given from there", async () => {
  const { call } = await startHousehold()
  const ask = (command, cwd?) => call('fences.checkCommand', { agent: 'Fern', command, cwd })

  expect(await ask('ls')).toEqual({ verdict: 'allow' })
  expect(await ask('ls ..', 'src')).toEqual({ verdict: 'allow' })
  expect(await ask('ls ../../vaults/fern')).toMatchObject({ verdict: 'refuse', code: 'fenced' })
  expect(await ask('ls', '../../vaults')).toMatchObject({ verdict: 'refuse', code: 'fenced' })
  await expect(
    call('fences.checkCommand', { agent: 'Nobody', command: 'ls' }),
  ).rejects.toMatchObject({ code: 'not_found' })
})
