import { type ChildProcess, spawn } from 'node:child_process'
import { once } from 'node:events'
import { Server } from 'node:net'
import type { Readable } from 'node:stream'
import { text } from 'node:stream/consumers'
import { asNode } from './own-program.ts'

export interface Endpoint {
  host: string
  port: number
}

/**
 * A network namespace with nothing in it but loopback. All of an agent's processes join the same
 * one, so a server that one command starts is there for the next.
 */
export interface Loopback {
  /** Put before a command, runs it in there. */
  entrance: string[]
  /** False where the system has no namespaces, and only a rule keeps a process to the proxy. */
  isOwn: boolean
  isAlive(): boolean
  /** Servers of this process that listen in there, or the reason why one could not. */
  listen(endpoints: Endpoint[]): Promise<(Server | string)[]>
  close(): Promise<void>
}

const patienceMs = 20_000

/** A socket stays in the namespace where it was made, whoever holds it. So no relay has to stay. */
const handOverListeners = `
  const sendAll = async () => {
    for (const endpoint of JSON.parse(process.argv[1])) {
      await new Promise((sent) => {
        const server = require('node:net').createServer()
        server.on('error', (error) => process.send(error.code, sent))
        server.listen(endpoint, () => process.send('listening', server, () => server.close(sent)))
      })
    }
  }
  process.on('message', () => {})
  sendAll()`

export async function openLoopback(bwrap: string, nsenter: string): Promise<Loopback> {
  // With --dev, bubblewrap would nest a second user namespace, from which this one cannot be joined.
  const namespaces = ['--unshare-user', '--unshare-net', '--die-with-parent', '--ro-bind', '/', '/']
  const waitForTheEnd = ['/bin/sh', '-c', 'echo $$; read -r _']
  const holder = spawn(bwrap, [...namespaces, ...waitForTheEnd], {
    cwd: '/',
    env: {},
    detached: true,
  })
  const pid = await within(holder, holder.stderr, async () => {
    const [line] = (await once(holder.stdout, 'data')) as [Buffer]
    if (!/^\d+\n$/.test(String(line))) throw new Error(`it printed "${String(line).trim()}"`)
    return String(line).trim()
  })

  const joining = ['--target', pid, '--user', '--net', '--preserve-credentials', '--']
  const isAlive = () => holder.exitCode === null && holder.signalCode === null

  return {
    entrance: [nsenter, ...joining],
    isOwn: true,
    isAlive,
    listen(endpoints) {
      const script = [process.execPath, '-e', handOverListeners, JSON.stringify(endpoints)]
      const helper = spawn(nsenter, [...joining, ...script], {
        cwd: '/',
        env: asNode,
        detached: true,
        stdio: ['ignore', 'ignore', 'pipe', 'ipc'],
      })
      const receiving = within(helper, helper.stderr as Readable, () =>
        receiveServers(helper, endpoints.length),
      )
      return receiving.finally(() => helper.kill('SIGKILL'))
    },
    async close() {
      if (!isAlive()) return
      holder.stdin.destroy()
      await once(holder, 'exit')
    },
  }
}

function receiveServers(helper: ChildProcess, count: number): Promise<(Server | string)[]> {
  const received: (Server | string)[] = []
  return new Promise((resolve) => {
    helper.on('message', (word: string, handle) => {
      if (received.push(handle instanceof Server ? handle : word) === count) resolve(received)
    })
  })
}

/** Fails with the process's own complaint if it ends, or hangs, before the work is done. */
async function within<Value>(
  child: ChildProcess,
  complaints: Readable,
  work: () => Promise<Value>,
): Promise<Value> {
  const timer = setTimeout(() => child.kill('SIGKILL'), patienceMs)
  const ended = Promise.all([text(complaints), once(child, 'exit')]).then(([complaint]) => {
    throw new Error(complaint.trim() || `${child.spawnfile} ended without a word`)
  })
  try {
    return await Promise.race([work(), ended])
  } catch (error) {
    child.kill('SIGKILL')
    throw error
  } finally {
    clearTimeout(timer)
  }
}
