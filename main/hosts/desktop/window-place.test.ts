import { mkdtempSync, rmSync, writeFileSync } from 'node:fs'
import { tmpdir } from 'node:os'
import { join } from 'node:path'
import { expect, onTestFinished, test } from 'vitest'
import { panelBounds, recallPlace, rememberPlace } from './window-place.ts'

test('a window comes back where it was, unless that screen or the record has gone', async () => {
  const folder = mkdtempSync(join(tmpdir(), 'croft-place-'))
  onTestFinished(() => rmSync(folder, { recursive: true }))
  const file = join(folder, 'place.json')
  const laptop = { x: 0, y: 0, width: 1440, height: 900 }
  const monitor = { x: 1440, y: 0, width: 2560, height: 1440 }
  const place = { bounds: { x: 1500, y: 40, width: 1000, height: 700 }, isMaximized: false }

  expect(await recallPlace(file, [laptop])).toBeUndefined()
  rememberPlace(file, place)
  expect(await recallPlace(file, [laptop, monitor])).toEqual(place)
  expect(await recallPlace(file, [laptop])).toBeUndefined()
  writeFileSync(file, '{"bounds":')
  expect(await recallPlace(file, [laptop, monitor])).toBeUndefined()
})

test.each([
  ['a menu bar', { x: 1000, y: 12 }, { x: 0, y: 25, width: 1440, height: 875 }, [800, 33, 580]],
  ['a task bar', { x: 1900, y: 1060 }, { x: 0, y: 0, width: 1920, height: 1040 }, [1512, 452, 580]],
  ['a low screen', { x: -790, y: 10 }, { x: -800, y: 0, width: 800, height: 480 }, [-792, 8, 464]],
])('the panel lies by its icon, and wholly on the screen: %s', (_where, icon, free, expected) => {
  const [x, y, height] = expected
  expect(panelBounds(icon, free)).toEqual({ x, y, width: 400, height })
})
