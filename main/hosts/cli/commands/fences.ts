import type { Output } from '../../../contract/index.ts'
import { type Definition, group, option, readable } from '../define.ts'
import { wrongUsage } from '../text-input.ts'

interface Line {
  line: string
  agent?: string
  cwd?: string
}

export const fenceCommands: Definition[] = [
  group('fence', 'Ask the shell fence about a line', [
    readable<Output<'fences.checkCommand'>>({
      usage: 'check <line>',
      summary: 'Say whether an agent may run a line, without running it. Status 1 unless allowed',
      options: [option('--cwd <folder>', 'where it would start (default: the workspace)')],
      async run(call, { line, agent, cwd }: Line) {
        if (agent === undefined) wrongUsage('Name the agent with --agent.')

        const answer = await call('fences.checkCommand', { agent, command: line, cwd })
        if (answer.verdict !== 'allow') process.exitCode = 1
        return answer
      },
      show: ({ verdict, code, reason }) =>
        reason ? `${verdict} (${code ?? ''}): ${reason}` : verdict,
    }),
  ]),
]
