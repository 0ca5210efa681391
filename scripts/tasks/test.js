import { existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { buildForTests } from '../launcher/prepare.js'
import { runTool } from '../launcher/processes.js'
import { say } from '../launcher/project.js'

const mostRepeated = 4

const checks = {
  Prettier: () => runTool('prettier', ['--check', '--log-level', 'warn', '.']),
  ESLint: () => runTool('eslint', ['--max-warnings', '0', '.']),
  oxlint: () => runTool('oxlint', ['main', 'preload', 'renderer']),
  // The package `typescript` is the older compiler, whose API the linters need.
  TypeScript: () => runTool('tsc', [], { from: 'typescript-native' }),
  'dependency-cruiser': () =>
    runTool('depcruise', ['main', 'preload', 'renderer'], { from: 'dependency-cruiser' }),
  // Its faster parser reserves gigabytes of memory, which a small machine may refuse.
  knip: () => runTool('knip', ['--no-progress'], { env: { KNIP_DISABLE_RAW_TRANSFER: '1' } }),
}

const runners = {
  Vitest: {
    run(report, projects) {
      const reporters = ['--reporter', 'default', '--reporter', 'json', '--outputFile.json', report]
      return runTool('vitest', ['run', ...projects, ...reporters])
    },
    count: (report) => ({
      passed: report.numPassedTests,
      failed: report.numFailedTests,
      skipped: report.numPendingTests + report.numTodoTests,
    }),
    failures: ({ testResults }) =>
      testResults.flatMap(({ name, message, assertionResults }) => [
        ...(message ? [[name, message]] : []),
        ...assertionResults
          .filter(({ status }) => status === 'failed')
          .map(({ title, failureMessages }) => [`${name}: ${title}`, failureMessages[0]]),
      ]),
  },
  Playwright: {
    run(report, projects) {
      const options = { from: '@playwright/test', env: { PLAYWRIGHT_JSON_OUTPUT_FILE: report } }
      return runTool('playwright', ['test', ...projects, '--reporter', 'list,json'], options)
    },
    count: ({ stats }) => ({
      passed: stats.expected,
      failed: stats.unexpected + stats.flaky,
      skipped: stats.skipped,
    }),
    failures: ({ suites }) =>
      suites
        .flatMap(specsIn)
        .filter(({ ok }) => !ok)
        .map(({ file, title, tests }) => [`${file}: ${title}`, tests[0].results[0].error?.message]),
  },
}

function specsIn({ specs, suites = [] }) {
  return [...specs, ...suites.flatMap(specsIn)]
}

/** Runs every step even after a failure, so that one run shows all that is wrong. */
export async function test() {
  // Each prints only its faults, so they run side by side.
  const names = Object.keys(checks)
  say(`Running ${names.join(', ')}.`)
  const statuses = await Promise.all(names.map((name) => checks[name]()))
  const failedSteps = names.filter((_name, index) => statuses[index] !== 0)

  return runSuites({ Vitest: ['unit', 'e2e'], Playwright: ['main'] }, failedSteps)
}

export function testLong() {
  return runSuites({ Vitest: ['long'], Playwright: ['long'] }, [])
}

async function runSuites(projectsOf, failedSteps) {
  await buildForTests()

  const total = { passed: 0, failed: 0, skipped: 0 }
  const failures = []
  for (const [name, runner] of Object.entries(runners)) {
    say(`Running ${name}.`)
    const { status, report } = await runTests(runner, projectsOf[name])
    const counts = report && runner.count(report)
    if (report) failures.push(...runner.failures(report))
    if (status !== 0 || !counts) failedSteps.push(name)
    for (const outcome of Object.keys(total)) total[outcome] += counts?.[outcome] ?? 0
  }

  // Again at the end, which is all that some CI services keep of a long log.
  for (const [test, why = ''] of failures.slice(0, mostRepeated))
    console.log(`FAILED ${test}\n${why.split('\n').slice(0, 4).join('\n').slice(0, 600)}`)
  if (failedSteps.length > 0) console.log(`FAILED: ${failedSteps.join(', ')}`)
  console.log(`${total.passed} passed, ${total.failed} failed, ${total.skipped} skipped`)
  return failedSteps.length > 0 ? 1 : 0
}

async function runTests({ run }, projects) {
  const folder = mkdtempSync(join(tmpdir(), 'croft-report-'))
  const report = join(folder, 'report.json')
  try {
    const status = await run(
      report,
      projects.map((name) => `--project=${name}`),
    )
    return { status, report: existsSync(report) && JSON.parse(readFileSync(report, 'utf8')) }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
