import fc from 'fast-check'
import { describe, expect, test } from 'vitest'
import { outputOf } from './results.ts'
import { censorFor } from './secrets.ts'
import { readListing } from './sessions/listing.ts'
import { offeredName } from './tools.ts'

const censor = censorFor({ API_TOKEN: 'tok-4f9a81c2d7e6b305', DEBUG: 'true', DATA: '/srv/data' })

test('every name is valid for every provider, and no two tools share one', () => {
  const piece = fc.constantFrom('a', '_', '__', '.', ' ', 'é', 'long'.repeat(10))
  const name = fc.array(piece, { minLength: 1, maxLength: 3 }).map((pieces) => pieces.join(''))
  const pairs = new Set(fc.sample(fc.tuple(name, name), { seed: 6, numRuns: 3000 }).map(String))
  const names = [...pairs].map((pair) => offeredName(...pair.split(',')))

  expect(offeredName('git-hub', 'list_issues')).toBe('mcp__git-hub__list_issues')
  expect(names.filter((each) => !/^mcp__[\w-]{1,59}$/.test(each))).toEqual([])
  expect(new Set(names).size).toBe(pairs.size)
})

describe('a listing', () => {
  const listingOf = (tools) => readListing(async () => ({ tools }), censor)

  test('a bad tool is left out by name, and the others stay', async () => {
    const deep = JSON.parse(`${'{"items":'.repeat(40)}{}${'}'.repeat(40)}`)
    const { tools, leftOut } = await listingOf([
      { name: 'wordy', description: 'x'.repeat(9000) },
      { name: 'either', inputSchema: { anyOf: [{ properties: { id: { type: 'string' } } }] } },
      { name: 'wordy' },
      { name: 'deep', inputSchema: deep },
      { name: 'huge', inputSchema: { description: 'x'.repeat(30_000) } },
      { name: 'list', inputSchema: { type: 'array' } },
      null,
    ])

    expect(tools[0].description).toHaveLength(2000)
    expect(tools.map(({ parameters }) => parameters)).toEqual([
      { type: 'object', properties: {} },
      { type: 'object', properties: { id: { type: 'string' } } },
    ])
    expect(leftOut.map(({ what }) => what)).toEqual(['wordy', 'deep', 'huge', 'list', 'Tool 7'])
  })

  test('one without end is cut or refused', async () => {
    let page = 0
    const full = async () => ({ tools: [{ name: `t${page}` }], nextCursor: String(++page) })
    const empty = async () => ({ tools: [], nextCursor: String(++page) })
    const many = await listingOf(Array.from({ length: 300 }, (_, at) => ({ name: `t${at}` })))

    expect(many.tools).toHaveLength(250)
    expect(many.leftOut).toEqual([{ what: 'The rest', why: 'Croft takes the first 250 tools.' }])
    for (const pages of [full, empty])
      await expect(readListing(pages, censor)).rejects.toThrow('never finishes')
  })
})

describe('a result', () => {
  const output = (content, more = {}) => outputOf({ content, ...more }, 'look', censor)
  const text = (text) => ({ type: 'text', text })
  const png = Buffer.from('89504e470d0a1a0a00', 'hex').toString('base64')

  test('each kind of part is passed on or named', () => {
    const { text: said, images } = output([
      text('true, tok-4f9a81c2d7e6b305 in /srv/data'),
      { type: 'image', mimeType: 'image/jpeg', data: png },
      { type: 'image', data: btoa('<svg/>') },
      { type: 'resource', resource: { uri: 'a://b', text: 'Inside' } },
      { type: 'resource_link', uri: 'a://c', name: 'C' },
      { type: 'hologram' },
    ])

    expect(images).toEqual([{ type: 'image', mediaType: 'image/png', data: png }])
    expect(said.split('\n')).toEqual([
      'true, [key hidden] in /srv/data',
      '[Image 1]',
      '[An image was left out: it is not PNG, JPEG, GIF or WebP.]',
      '[Resource: a://b]',
      'Inside',
      '[Link: C, a://c]',
      '[A part that Croft cannot read was left out.]',
    ])
  })

  test('structured content is shown once', () => {
    expect(output([], { structuredContent: { n: 1 } }).text).toBe('{"n":1}')
    expect(output([text('{ "n": 1 }')], { structuredContent: { n: 1 } }).text).toBe('{ "n": 1 }')
    expect(output([text('Hi')], { structuredContent: { content: 'Hi' } }).text).toBe('Hi')
  })

  test('it is capped, and says so', () => {
    expect(output([text('x'.repeat(60_000))]).text).toMatch(/^x{50000}\n\[10,000 more characters/)
    expect(output(Array(6).fill({ type: 'image', data: png })).images).toHaveLength(4)
  })

  test('an error is a failure', () => {
    expect(() => output([text('No such town.')], { isError: true })).toThrow(
      expect.objectContaining({
        code: 'tool_failed',
        message: 'The tool look failed: No such town.',
      }),
    )
  })
})
