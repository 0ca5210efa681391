import { CroftError } from '../../../contract/index.ts'

export const leafLimits = {
  /** Of a command's two streams together, of an HTTP answer, and of a custom step's output. */
  outputBytes: 8 * 1024 * 1024,
  commandSeconds: 600,
  requestSeconds: 60,
  /** The most that `timeoutSeconds` or a wait may be. */
  longestSeconds: 24 * 60 * 60,
  redirects: 10,
  /** Of a shell's script with templates in it, which is parsed on the main thread. */
  script: { templates: 200, depth: 200, characters: 100_000 },
  /** For one person. It also ends an agent that keeps launching the workflow which asked it. */
  agentStepsAtOnce: 8,
  /** Of one argument or one variable. Linux starts no program with a longer one. */
  wordBytes: 128 * 1024 - 1,
  /** The time between being asked to end and being killed. */
  graceMs: 500,
}

export const requestBounds = {
  redirects: leafLimits.redirects,
  bytes: leafLimits.outputBytes,
  tooLarge: outputTooLarge,
}

export function outputTooLarge(source: string): CroftError {
  const most = `${leafLimits.outputBytes / 2 ** 20} MB`
  return new CroftError(
    'too_large',
    `${source} gave more than ${most} of output, and was cut off.`,
    {
      remedy: 'Have a command write large results to a file in $CROFT_ARTIFACTS.',
    },
  )
}

export function outOfTime(source: string, seconds: number): CroftError {
  return new CroftError(
    'timed_out',
    `${source} was not done after ${seconds} s, and was cut off.`,
    {
      remedy: 'Give the step a larger timeoutSeconds.',
    },
  )
}
