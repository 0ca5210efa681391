import fc from 'fast-check'
import { afterEach, expect, test, vi } from 'vitest'
import { backlogSizes, createBacklog, viewerPatienceMs } from './backlog.ts'
import { createScreen } from './screen.ts'
import { splitUnfinished } from './sequences.ts'

afterEach(() => void vi.useRealTimers())

function screenOf() {
  const replies = []
  const screen = createScreen((reply) => replies.push(reply))
  screen.restyle({ columns: 20, rows: 5, colours: { text: '#000000', background: '#fbf9f4' } })
  return { ...screen, replies, print: (text) => new Promise((drawn) => screen.draw(text, drawn)) }
}

test('a redraw brings back a full-screen program and what lies under it, and asks nothing', async () => {
  const [first, second] = [screenOf(), screenOf()]
  await first.print('1\r\n2\r\n3\r\n4\r\n5\r\n6 🌱\r\n\x1b[6n\x1b]11;?\x07')
  await first.print(
    '\x1b[?1049h\x1b[?25l\x1b[?1002h\x1b[?1006h\x1b[Htop\x1b[5Hfoot\x1b[2;4r\x1b[4Hlast',
  )
  expect(first.replies).toEqual(['\x1b[5;1R', '\x1b]11;rgb:fbfb/f9f9/f4f4\x1b\\'])

  await second.print(first.serialize())
  expect(second.replies).toEqual([])

  await second.print('\r\nscrolled\x1b[?25$p\x1b[?1006$p')
  expect(second.text()).toBe('top\n\nlast\nscrolled\nfoot')
  expect(second.replies).toEqual(['\x1b[?25;2$y', '\x1b[?1006;1$y'])

  await second.print('\x1b[?1049l')
  expect(second.text()).toBe('1\n2\n3\n4\n5\n6 🌱')
})

test('output is never parted inside a sequence', () => {
  const pieces = [
    'a',
    '\r\n',
    '\x1b[1;31m',
    '\x1b[?25l',
    '\x1b]0;title\x07',
    '\x1b]8;;x\x1b\\',
    '\x1b(B',
    '\x1b7',
  ]
  const outputs = fc.array(fc.constantFrom(...pieces))

  const partsWhole = fc.property(outputs, fc.nat(60), (output, cut) => {
    const read = output.join('').slice(0, cut)
    const [whole, rest] = splitUnfinished(read)
    const bounds = [...output.keys(), output.length].map((count) => output.slice(0, count).join(''))

    expect(whole + rest).toBe(read)
    expect(whole.trimEnd()).toBe(bounds.findLast((bound) => read.startsWith(bound)).trimEnd())
  })
  fc.assert(partsWhole, { seed: 4, numRuns: 500 })
})

test('a slow viewer holds the program back, but only while it keeps reading', () => {
  vi.useFakeTimers()
  const backlog = createBacklog(() => {})
  const print = (length) => {
    for (let printed = 0; printed < length; printed += 4096) backlog.add('x'.repeat(4096))
  }

  backlog.skipToEnd()
  print(backlogSizes.mostUnread + 1)
  expect(backlog.isViewerBehind()).toBe(true)
  const { offset } = backlog.since(0)
  expect(backlog.isViewerBehind()).toBe(false)

  print(backlogSizes.mostUnread)
  expect(backlog.isViewerBehind()).toBe(true)
  vi.advanceTimersByTime(viewerPatienceMs)
  expect(backlog.isViewerBehind()).toBe(false)

  print(backlogSizes.kept)
  expect(backlog.since(offset)).toBeUndefined()
})
