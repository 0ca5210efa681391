import type { Autostart } from '../../../contract/index.ts'
import { group, readable } from '../define.ts'

const switching = (on: boolean, summary: string) =>
  readable({
    usage: on ? 'on' : 'off',
    summary,
    run: (call) => call('autostart.set', { on }),
    show,
  })

export const autostart = group('autostart', 'Start Croft when you log in to this computer', [
  readable({
    usage: 'status',
    summary: 'Say whether it does, or why it cannot',
    run: (call) => call('autostart.read', {}),
    show,
  }),
  switching(true, 'Start it, hidden, at each login'),
  switching(false, 'Do not start it at login'),
])

function show({ on, cannot, fault }: Autostart): string {
  if (cannot !== null) return cannot
  if (fault !== null) return `It is on, but Croft will not start. ${fault}`
  return on
    ? 'Croft starts, hidden, when you log in to the desktop.'
    : 'Croft does not start at login.'
}
