import { expect, test } from 'vitest'
import { appFolderOf, filesOfCopy } from './own-program.ts'

test('of a checkout, only what croft runs from is let in', () => {
  expect(filesOfCopy('/home/ada/croft')).toEqual(
    ['package.json', 'scripts', 'out', 'node_modules'].map((part) => `/home/ada/croft/${part}`),
  )
})

test('an installed package brings the packages around it, and not the project that has them', () => {
  for (const place of ['croft', '.pnpm/croft@0.1.0/node_modules/croft'])
    expect(filesOfCopy(`/home/ada/app/node_modules/${place}`)).toEqual([
      '/home/ada/app/node_modules',
    ])
})

test('the desktop app brings its native modules and its libraries', () => {
  expect(filesOfCopy('/opt/Croft/resources/app.asar')).toEqual([
    '/opt/Croft/resources/app.asar',
    '/opt/Croft/resources/app.asar.unpacked',
  ])
  expect(appFolderOf('/opt/Croft/croft-desktop')).toBe('/opt/Croft')
  expect(appFolderOf('/Applications/Croft.app/Contents/MacOS/Croft')).toBe(
    '/Applications/Croft.app',
  )
})
