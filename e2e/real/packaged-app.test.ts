// Launches what `npm run package` made. CROFT_PACKAGED names its executable.
import { spawn } from 'node:child_process'
import { dirname, join, resolve } from 'node:path'
import { chromium } from '@playwright/test'
import { describe, expect, onTestFinished, test } from 'vitest'
import { electronFlags } from '../../scripts/launcher/electron.js'
import { createCroft, watch } from '../support/croft-process.ts'
import { useForTheFirstTime, useTheTerminal } from './first-use.ts'

const named = process.env.CROFT_PACKAGED
if (!named) process.stderr.write("SKIPPED: the packaged app's tests. They need CROFT_PACKAGED.\n")

describe.skipIf(!named)('the packaged app', () => {
  const app = resolve(named ?? '')
  const resources = join(dirname(app), process.platform === 'darwin' ? '../Resources' : 'resources')

  function packagedCroft() {
    // A signal would end only the shell that runs croft.cmd, so Windows does what that file does.
    const croft =
      process.platform === 'win32'
        ? createCroft([app, join(resources, 'app.asar/out/main/cli.js')], {
            ELECTRON_RUN_AS_NODE: '1',
          })
        : createCroft([join(resources, 'bin/croft')])
    onTestFinished(croft.dispose)
    return croft
  }

  test('its croft command serves, and holds a conversation', async () => {
    await useTheTerminal(await useForTheFirstTime(packagedCroft()))
  })

  test('its window opens, and runs the runtime that commands then reach', async () => {
    const croft = packagedCroft()
    // A fuse shuts the inspector that Playwright drives Electron by, so this goes in by the page.
    const flags = ['--remote-debugging-port=0', ...electronFlags()]
    const env = { ...croft.env, ELECTRON_RUN_AS_NODE: undefined }
    const running = watch(spawn(app, flags, { env }))
    onTestFinished(() => running.stop('SIGKILL'))

    const [, address] = await running.printed(/DevTools listening on (\S+)\s/, 'stderr')
    const browser = await chromium.connectOverCDP(address, { noDefaults: true })
    onTestFinished(() => browser.close())
    const windowsPage = () =>
      browser
        .contexts()[0]
        .pages()
        .find((page) => page.url().startsWith('croft:'))
    await expect.poll(windowsPage).toBeDefined()
    const page = windowsPage()

    await page.getByRole('heading').first().waitFor()
    await page.evaluate(async () => {
      await window.croft.call('home.setUp', { name: 'Ada' })
      await window.croft.call('agents.create', { name: 'Fern' })
    })
    expect((await croft.run(['notes', 'list', 'fern'])).stdout).toContain('Fern.md')
  })
})
