import { renameSync, rmSync } from 'node:fs'
import { homedir } from 'node:os'
import { join } from 'node:path'
import { expect, test } from 'vitest'
import { failureOf, openFileBench } from '../../../../e2e/support/file-bench.ts'
import { z } from 'zod'
import { toolToggles } from '../../../contract/index.ts'
import { realLocation } from '../../../guards/fences/index.ts'

/** A call of each tool that reaches for this file, or for its folder. */
function callsOn(folder, file) {
  const file_path = `${folder}/${file}`
  const edit = { old_string: 'secret', new_string: 'known' }
  return Object.entries({
    Read: { file_path },
    Write: { file_path, content: 'x' },
    Edit: { file_path, ...edit },
    MultiEdit: { file_path, edits: [edit] },
    NotebookEdit: { file_path, cell_id: '0', new_source: 'x' },
    Glob: { path: folder, pattern: '*' },
    Grep: { path: folder, pattern: 'secret' },
  })
}

test('each tool has its own toggle, and a plain schema', async () => {
  const { tools, plan } = openFileBench()
  expect(tools.map((tool) => tool.offeredWith)).toEqual(
    toolToggles
      .filter((toggle) => !['Bash', 'WebFetch'].includes(toggle))
      .map((toggle) => [toggle]),
  )
  for (const [name, input] of callsOn('.', 'x')) {
    expect((await plan(name, input)).admittedBy).toEqual([name])
  }

  const schemas = tools.map((tool) => z.toJSONSchema(tool.input, { io: 'input' }))
  expect(JSON.stringify(schemas)).not.toMatch(/anyOf|oneOf|allOf|\$ref|null|maximum/)
  expect(schemas[0]).toMatchObject({
    type: 'object',
    required: ['file_path'],
    properties: { offset: { type: 'integer' } },
  })
  expect(schemas[3].properties.edits.items.required).toEqual(['old_string', 'new_string'])
})

test('arguments are taken as small models send them', async () => {
  const { put, say, use, textOf } = openFileBench()
  put('a.txt', '1\n2\n2\n')

  expect(await say('Read', { path: 'a.txt', offset: '3', limit: null, column: '' })).toBe('3\t2')
  const edits = JSON.stringify([{ old_string: 2, new_string: 'null', replace_all: 'True' }])
  await use('MultiEdit', { file_path: 'a.txt', edits })
  await use('Write', { file_path: 'b.txt', content: 'one', append: 'false' })
  await use('Write', { file_path: 'b.txt', content: 'two', append: 'false' })

  expect([textOf('a.txt'), textOf('b.txt')]).toEqual(['1\nnull\nnull\n', 'two'])
  expect((await failureOf(use('Read', { file_path: 'a.txt', limit: 'ten' }))).message).toMatch(
    'limit',
  )
  expect((await failureOf(use('Write', { file_path: 'a.txt', content: null }))).code).toBe(
    'invalid_input',
  )
})

test('a path starts at the workspace, the home folder or a granted role', async () => {
  const { tools, at, recipes, workspace } = openFileBench()
  const actor = { agent: { workspace }, folders: [{ role: 'recipes', path: recipes }] }
  const reached = async (file_path) => (await tools[0].plan({ file_path }, actor)).effects[0].path

  expect(await reached('my notes/é.md')).toBe(at('my notes/é.md'))
  expect(await reached('~/croft-none')).toBe(await realLocation(join(homedir(), 'croft-none')))
  expect(await reached('folder://Recipes/soup.md')).toBe(join(recipes, 'soup.md'))
  expect(await reached(`file://${at('a%20b')}`)).toBe(at('a b'))
})

test('a path that cannot be one, or a role that leads nowhere, fails by name', async () => {
  const { use, recipes } = openFileBench()
  const reading = (file_path) => failureOf(use('Read', { file_path }))
  rmSync(recipes, { recursive: true })

  for (const role of ['taxes', 'recipes']) {
    expect(await reading(`folder://${role}/a`)).toMatchObject({
      code: 'not_found',
      message: expect.stringContaining(`"${role}"`),
    })
  }
  for (const path of ['', 'a\0b', 'a\nb', 'x'.repeat(5000), 'https://example.invalid/a']) {
    expect((await reading(path)).code).toBe('invalid_input')
  }
})

test('every tool is refused at a vault, by path, link or id, and is told of the door', async () => {
  const { use, vault, link } = openFileBench()
  link('shortcut', vault)
  link(join(vault, 'loop'), 'loop')

  for (const folder of [vault, 'shortcut', 'shortcut/loop', '../../vaults/fern', 'soul://fern']) {
    for (const [name, input] of callsOn(folder, 'pets.md')) {
      expect(await failureOf(use(name, input)), `${name} ${folder}`).toMatchObject({
        code: 'fenced',
        message: expect.stringContaining('soul_vault'),
      })
    }
  }
})

test('a link swapped in after the check is not followed', async () => {
  const { plan, put, at, link, vault, textOf } = openFileBench()
  put('sub/pets.md', 'secret')
  const plans = await Promise.all(callsOn('sub', 'pets.md').map((call) => plan(...call)))
  renameSync(at('sub'), at('old'))
  link('sub', vault)

  for (const planned of plans) {
    expect((await failureOf(planned.run(new AbortController().signal))).code).toBe('fenced')
    if (planned.preview) expect((await failureOf(planned.preview())).code).toBe('fenced')
  }
  expect(textOf(join(vault, 'pets.md'))).toBe('a secret tortoise\n')
})

test('a call that was stopped does nothing', async () => {
  const { put, use, textOf } = openFileBench()
  put('a.txt', 'secret')

  for (const [name, input] of callsOn('.', 'a.txt').filter(([tool]) => tool !== 'NotebookEdit')) {
    expect((await failureOf(use(name, input, AbortSignal.abort()))).code).toBe('interrupted')
  }
  expect(textOf('a.txt')).toBe('secret')
})
