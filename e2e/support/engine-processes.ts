import { execFileSync } from 'node:child_process'

function processes() {
  const lines = execFileSync('ps', ['-Awwo', 'pid=,ppid=,stat=,args='], { encoding: 'utf8' })
  return lines
    .split('\n')
    .map((line) => line.trim().split(/\s+/))
    .filter(([, , state]) => state && !state.startsWith('Z'))
    .map(([id, parent, , ...command]) => ({ id: +id, parent: +parent, command: command.join(' ') }))
}

/** The ids of the engine processes that this runtime started. */
export function enginesOf(runtimeId: number, worker = 'engine.worker'): number[] {
  return processes()
    .filter(({ parent, command }) => parent === runtimeId && command.includes(worker))
    .map(({ id }) => id)
}

export function isRunning(processId: number): boolean {
  return processes().some(({ id }) => id === processId)
}

/** How many processes run with exactly this command line, inside a wall or not. */
export function countRunning(command: string): number {
  return processes().filter((each) => each.command === command).length
}
