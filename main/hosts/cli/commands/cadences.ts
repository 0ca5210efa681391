import {
  type Cadence,
  cadenceNames,
  type CadencePass,
  describeFailure,
  describeLikelyCost,
} from '../../../contract/index.ts'
import { group, readable } from '../define.ts'
import { oneLine } from '../terminal.ts'

function showPass({
  id,
  at,
  cadence,
  state,
  failure,
  surfaced,
  changes,
  troubles,
}: CadencePass): string {
  const details = [
    ...(failure ? [describeFailure(failure)] : []),
    ...(surfaced ? [`Surfaced: ${surfaced}`] : []),
    ...changes.map(({ summary }) => summary),
    ...troubles.map((trouble) => `Not done: ${trouble}`),
  ]
  return [
    `${id}  ${at}  ${cadence}  ${state}`,
    ...details.map((line) => `  ${oneLine(line)}`),
  ].join('\n')
}

export const cadences = group(
  'cadences',
  'How an agent tends its memory. Switch it with agents update --cadences',
  [
    readable({
      usage: 'status <name>',
      summary: 'Show whether they are on, what is due and the likely cost',
      run: (call, { name }: { name: string }) => call('cadences.status', { agent: name }),
      show: (status) =>
        [
          `${status.isOn ? 'On' : 'Off'}. ${describeLikelyCost(status)}`,
          `Due: ${status.due.join(', ') || 'nothing'}. Turns until reflection: ${status.turnsUntil.reflection}; until the archivist: ${status.turnsUntil.archivist}.`,
          ...(status.waits ? [status.waits] : []),
        ].join('\n'),
    }),
    readable({
      usage: 'feed <name>',
      summary: 'List the latest passes, and what each changed',
      run: (call, { name }: { name: string }) => call('cadences.feed', { agent: name }),
      show: ({ passes }) => passes.map(showPass).join('\n') || 'No passes yet.',
    }),
    readable({
      usage: 'run <name> <cadence>',
      summary: `Run one pass now: ${cadenceNames.join(', ')}`,
      async run(call, { name, cadence }: { name: string; cadence: Cadence }) {
        const pass = await call('cadences.run', { agent: name, cadence, wait: true })
        if (pass.state === 'failed') process.exitCode = 1
        return pass
      },
      show: showPass,
    }),
    readable({
      usage: 'stop <id>',
      summary: 'Stop a pass',
      run: (call, { id }: { id: string }) => call('cadences.stop', { id: Number(id) }),
      show: () => 'Stopped.',
    }),
  ],
)
