import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import { systemCode } from '../../../../base/failures.ts'

interface Process {
  pid: number
  parent: number
  session: number
}

const graceMs = 500
const pollMs = 20

/**
 * Hangs up on a terminal's processes, then kills those that stay. A process group would not do:
 * a shell gives each job its own.
 */
export async function endSession(leader: number): Promise<void> {
  let members = membersOf(leader, [])

  for (const signal of ['SIGHUP', 'SIGKILL'] as const) {
    const deadline = performance.now() + graceMs
    const told = new Set<number>()

    while (members.length > 0 && performance.now() < deadline) {
      for (const pid of members) if (!told.has(pid)) send(pid, signal)
      for (const pid of members) told.add(pid)
      await sleep(pollMs)
      members = membersOf(leader, members)
    }
  }
}

/** The living processes of the session, those known from before, and all that descend from them. */
function membersOf(leader: number, known: number[]): number[] {
  const all = process.platform === 'linux' ? listFromProc() : listFromPs()
  const roots = all.filter(({ pid, session }) => session === leader || known.includes(pid))

  const members = new Set(roots.map(({ pid }) => pid))
  for (const member of members) {
    for (const { pid, parent } of all) if (parent === member) members.add(pid)
  }
  return [...members]
}

function listFromProc(): Process[] {
  return readdirSync('/proc')
    .filter((name) => /^\d+$/.test(name))
    .flatMap((pid) => {
      const stat = unlessGone(() => readFileSync(`/proc/${pid}/stat`, 'latin1'))
      if (stat === undefined) return []

      // The program's name comes first, in brackets, and may hold anything.
      const [state, parent, , session] = stat.slice(stat.lastIndexOf(')') + 2).split(' ')
      if (state === 'Z') return []
      return { pid: Number(pid), parent: Number(parent), session: Number(session) }
    })
}

/** macOS does not tell a process's session, so its group stands in. */
function listFromPs(): Process[] {
  return execFileSync('/bin/ps', ['-axo', 'pid=,ppid=,pgid='], { encoding: 'utf8' })
    .trim()
    .split('\n')
    .map((line) => {
      const [pid = 0, parent = 0, session = 0] = line.trim().split(/\s+/).map(Number)
      return { pid, parent, session }
    })
}

function send(pid: number, signal: NodeJS.Signals): void {
  unlessGone(() => process.kill(pid, signal))
}

/** A process may have ended since it was listed, or be another user's. */
function unlessGone<Value>(attempt: () => Value): Value | undefined {
  try {
    return attempt()
  } catch (error) {
    if (['ENOENT', 'ESRCH', 'EPERM', 'EACCES'].includes(systemCode(error) ?? '')) return undefined
    throw error
  }
}
