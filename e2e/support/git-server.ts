import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { buffer } from 'node:stream/consumers'

/** Serves the bare repositories in a folder on loopback, with `git http-backend` and a password. */
export async function startGitServer(root, login = { username: 'ada', token: 'sesame-4711' }) {
  const expected = `Basic ${btoa(`${login.username}:${login.token}`)}`
  /** `gate` holds requests back until it resolves. */
  const state = { isDown: false, requests: 0, gate: undefined as Promise<unknown> | undefined }

  async function answer(request, response) {
    state.requests++
    if (state.isDown) return request.socket.destroy()
    await state.gate
    if (request.headers.authorization !== expected) return response.writeHead(401).end()

    const { pathname, search } = new URL(request.url, 'http://127.0.0.1')
    const backend = spawn('git', ['http-backend'], {
      stdio: ['pipe', 'pipe', 'ignore'],
      env: {
        PATH: process.env.PATH,
        GIT_CONFIG_NOSYSTEM: '1',
        GIT_PROJECT_ROOT: root,
        GIT_HTTP_EXPORT_ALL: '1',
        REMOTE_USER: login.username,
        REQUEST_METHOD: request.method,
        PATH_INFO: pathname,
        QUERY_STRING: search.slice(1),
        CONTENT_TYPE: request.headers['content-type'] ?? '',
      },
    })
    request.pipe(backend.stdin.on('error', () => {}))
    const output = await buffer(backend.stdout)
    const end = output.indexOf('\r\n\r\n')
    const lines = output.toString('latin1', 0, end).split('\r\n')
    const { Status = '200', ...headers } = Object.fromEntries(lines.map((line) => line.split(': ')))
    response.writeHead(parseInt(Status), headers).end(output.subarray(end + 4))
  }

  const server = createServer((request, response) => void answer(request, response))
  await once(server.listen(0, '127.0.0.1'), 'listening')
  const { port } = server.address() as { port: number }
  return {
    state,
    folder: join(root, 'fern.git'),
    link: { vault: 'fern', url: `http://127.0.0.1:${port}/fern.git`, ...login },
    close() {
      server.closeAllConnections()
      server.close()
    },
  }
}
