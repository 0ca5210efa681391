import { expect, test } from 'vitest'
import { findSeatbelt } from './seatbelt.ts'

// Only the line that would be run on macOS is read here. There, the canary has the last word.
test('the Seatbelt line names what is hidden and what is open, and holds no secret', async () => {
  const { args, env } = await (
    await findSeatbelt()
  ).wrap({
    command: ['ls'],
    cwd: '/data/croft/work',
    environment: { API_KEY: 'sk-sample', DYLD_INSERT_LIBRARIES: '/data/croft/work/own.dylib' },
    view: {
      readable: [],
      writable: [{ path: '/data/croft/work', links: [] }],
      pinned: [],
      frozen: [],
      covered: ['/data/croft'],
    },
    quarters: { tmp: '/tmp/own', hatch: '/tmp/hatch' },
    onTerminal: false,
  })

  expect(args[1]).toMatch(/^exec \/usr\/bin\/env .*sandbox-exec/)
  expect(args[1]).toMatch(/\(deny file-read\*[^;]*?\(subpath "\/data\/croft"\)/)
  expect(args[1]).toMatch(/\(allow file-write\*[^;]*?\(subpath "\/data\/croft\/work"\)/)
  expect(args[1]).not.toContain('sk-sample')
  expect(env).toEqual({ API_KEY: 'sk-sample' })
})
