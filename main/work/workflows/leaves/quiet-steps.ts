import { fill } from '../templates.ts'
import { parseLeafConfig } from './configs.ts'
import type { Preparer } from './needs.ts'

export const prepareLog: Preparer = (_needs, { step, scope }) => {
  const input = parseLeafConfig('log', fill(step.config, scope))
  return {
    input,
    effect: 'none',
    summary: 'Log a message',
    work: () => ({ run: () => Promise.resolve({ output: input }) }),
  }
}

export const prepareWait: Preparer = ({ clock }, { step, scope }) => {
  const input = parseLeafConfig('wait', fill(step.config, scope))
  const milliseconds = input.ms ?? (input.seconds ?? 0) * 1000
  const seconds = milliseconds / 1000

  async function run(signal: AbortSignal) {
    await clock.sleep(milliseconds, signal)
    return { output: { seconds } }
  }
  return { input, effect: 'none', summary: `Wait ${seconds} s`, work: () => ({ run }) }
}
