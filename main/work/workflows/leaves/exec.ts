import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { fill } from '../templates.ts'
import { invocationOf } from './command/index.ts'
import { parseLeafConfig } from './configs.ts'
import type { LeafResult } from './leaves.ts'
import { leafLimits } from './limits.ts'
import type { Preparer } from './needs.ts'
import { type Ending, processWork } from './process.ts'
import { secretsAmong } from './secrets.ts'
import { siteOf } from './site.ts'

export const prepareExec: Preparer = (needs, use) => {
  const { step, scope } = use
  const { command, stdin, variables } = invocationOf(step.config, (part) => part.evaluate(scope))
  const config = parseLeafConfig('exec', fill(step.config, scope))
  requireProgram(command)

  function interpret({ stdout, stderr, exitCode }: Ending): LeafResult {
    const output = { stdout, stderr, exitCode }
    if (exitCode === 0 || config.allowFailure) return { output }

    const lastWords = excerpt(stderr.trim().split('\n').at(-1) ?? '', 200)
    const ending = `${excerpt(command[0] ?? '', 60)} ended with exit status ${exitCode}`
    const message = lastWords ? `${ending}: ${lastWords}` : `${ending}.`
    return { output, failure: new CroftError('command_failed', message) }
  }

  async function work() {
    const errand = {
      site: await siteOf(needs, use, config),
      command,
      environment: { ...config.env, ...variables },
      stdin: stdin ?? config.stdin ?? '',
      seconds: config.timeoutSeconds ?? leafLimits.commandSeconds,
    }
    return processWork(needs, use, errand, interpret)
  }

  const secrets = secretsAmong(Object.entries(config.env ?? {}))
  const summary = `Run ${excerpt(config.command.join(' ').slice(0, 800), 80)}`
  return { input: config, effect: 'process', secrets, summary, toggle: 'Bash', work }
}

function requireProgram([program = '', ...words]: string[]): void {
  if ([program, ...words].some((word) => word.includes('\0')))
    throw new CroftError('invalid_input', 'An argument cannot hold a NUL character.')
  if (program !== '' && !program.startsWith('-')) return
  const message = `A command begins with a program, and "${excerpt(program, 60)}" is none.`
  throw new CroftError('invalid_input', message)
}
