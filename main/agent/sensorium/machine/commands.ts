import type { Drive, MachineAct } from './machine.ts'

export interface Order {
  seconds: number
  drive: Drive
}

/** A program of the system, and the arguments of each time that it is run. */
interface Command {
  program: string
  runs(order: Order): string[][]
}

const powershell = (script: (order: Order) => string): Command => ({
  program: 'WindowsPowerShell/v1.0/powershell.exe',
  runs: (order) => [['-NoProfile', '-NonInteractive', '-Command', script(order)]],
})

const imported = (library: string, declaration: string) =>
  `(Add-Type -PassThru -Name Native -MemberDefinition '[DllImport("${library}.dll")] ` +
  `public static extern ${declaration};')`

/** ES_CONTINUOUS with ES_SYSTEM_REQUIRED. */
const systemRequired = 0x80000001
/** WM_SYSCOMMAND to every window: SC_MONITORPOWER, off. */
const monitorOff = '0xFFFF, 0x112, 0xF170, 2'

export const commands: Partial<Record<NodeJS.Platform, Record<MachineAct, Command>>> = {
  linux: {
    keep_awake: {
      program: 'systemd-inhibit',
      runs: ({ seconds }) => [
        ['--what=idle:sleep', '--who=Croft', '--why=An agent is at work', 'sleep', `${seconds}`],
      ],
    },
    screen_off: { program: 'xset', runs: () => [['dpms', 'force', 'off']] },
    suspend: { program: 'systemctl', runs: () => [['suspend']] },
    eject: {
      program: 'udisksctl',
      runs: ({ drive }) =>
        ['unmount', 'power-off'].map((verb) => [verb, '--no-user-interaction', '-b', drive.device]),
    },
  },
  darwin: {
    keep_awake: { program: 'caffeinate', runs: ({ seconds }) => [['-i', '-t', `${seconds}`]] },
    screen_off: { program: 'pmset', runs: () => [['displaysleepnow']] },
    suspend: { program: 'pmset', runs: () => [['sleepnow']] },
    eject: { program: 'diskutil', runs: ({ drive }) => [['eject', drive.device]] },
  },
  win32: {
    keep_awake: powershell(
      ({ seconds }) =>
        imported('kernel32', 'uint SetThreadExecutionState(uint flags)') +
        `::SetThreadExecutionState(${systemRequired}); Start-Sleep ${seconds}`,
    ),
    screen_off: powershell(
      () =>
        imported('user32', 'bool PostMessage(int window, int message, int what, int how)') +
        `::PostMessage(${monitorOff})`,
    ),
    suspend: powershell(
      () =>
        'Add-Type -AssemblyName System.Windows.Forms; ' +
        "[Windows.Forms.Application]::SetSuspendState('Suspend', $false, $false)",
    ),
    // Only the drive's letter goes into the script.
    eject: powershell(
      ({ drive }) =>
        '(New-Object -ComObject Shell.Application).Namespace(17)' +
        `.ParseName('${/^[a-z]:/i.exec(drive.mount)?.[0] ?? ''}').InvokeVerb('Eject')`,
    ),
  },
}
