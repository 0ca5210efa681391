import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { join } from 'node:path'
import { afterAll, beforeAll, describe, expect, onTestFinished, test } from 'vitest'
import { commands } from '../main/contract/index.ts'
import { createCroft, httpCalls, watch } from './support/croft-process.ts'
import {
  electronArguments,
  electronBinary,
  openDesktop,
  warnIfNoElectron,
} from './support/electron-app.ts'
import { startScriptedModel } from './support/scripted-model.ts'

const eventually = (probe) => expect.poll(probe, { timeout: 30_000 })

warnIfNoElectron("the desktop window's tests")

describe.skipIf(!electronBinary)('a window beside croft serve', () => {
  let croft, served, desktop

  const onFrame = (method, ...args) =>
    desktop.app.evaluate(
      ({ BrowserWindow }, { method, args }) => BrowserWindow.getAllWindows()[0][method](...args),
      { method, args },
    )

  beforeAll(async () => {
    croft = createCroft()
    served = await croft.serve()
    desktop = await openDesktop(croft)
  })
  afterAll(async () => {
    await desktop?.kill()
    await croft.dispose()
  })

  test('the page shows, in a sandbox, with nothing but call and subscribe', async () => {
    await desktop.page.getByRole('heading').first().waitFor()
    const preferences = await desktop.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows()[0].webContents.getLastWebPreferences(),
    )

    expect(preferences).toMatchObject({
      sandbox: true,
      contextIsolation: true,
      nodeIntegration: false,
    })
    expect(
      await desktop.page.evaluate(() => [
        Object.keys(window.croft),
        typeof require,
        typeof process,
      ]),
    ).toEqual([['call', 'subscribe'], 'undefined', 'undefined'])
  })

  test('the page can run no inline script, reach no server and get no permission', async () => {
    const reached = []
    const server = createServer((request, response) =>
      response.end(String(reached.push(request.url))),
    )
    await once(server.listen(0, '127.0.0.1'), 'listening')
    onTestFinished(() => server.close().closeAllConnections())

    const outcome = await desktop.page.evaluate(async (url) => {
      document.head.append(Object.assign(document.createElement('script'), { text: 'ran = true' }))
      await fetch(url, { mode: 'no-cors' }).catch(() => {})
      return [typeof window.ran, await Notification.requestPermission()]
    }, `http://127.0.0.1:${server.address().port}/`)

    expect([...outcome, reached]).toEqual(['undefined', 'denied', []])
  })

  test('each command is in the menu, and reaches the page', async () => {
    const { app, page } = desktop
    const labels = await app.evaluate(
      ({ Menu }, ids) => ids.map((id) => Menu.getApplicationMenu().getMenuItemById(id).label),
      Object.keys(commands),
    )
    expect(labels).toEqual(Object.values(commands).map(({ title }) => title))

    await page.evaluate(() => void window.croft.subscribe((event) => (window.heard = event)))
    await app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('go.inbox').click())
    await eventually(() => page.evaluate(() => window.heard)).toEqual({
      type: 'window.command',
      command: 'go.inbox',
    })
  })

  test('web links go to the system browser, and nothing leaves the page', async () => {
    const { app, page } = desktop
    await app.evaluate(({ shell }) => {
      globalThis.opened = []
      shell.openExternal = async (url) => void globalThis.opened.push(url)
    })

    await page.evaluate((url) => {
      for (const link of ['other:program', 'mailto:ada@other.test', `${url}/a`]) window.open(link)
      location.href = `${url}/b`
    }, served.url)

    await eventually(() => app.evaluate(() => globalThis.opened)).toEqual([
      'mailto:ada@other.test',
      `${served.url}/a`,
      `${served.url}/b`,
    ])
    expect(app.windows().map((window) => window.url())).toEqual([expect.stringMatching(/^croft:/)])
  })

  test('a closed window comes back with a second launch, which ends at once', async () => {
    await onFrame('close')
    await eventually(() => onFrame('isVisible')).toBe(false)

    const second = watch(spawn(electronBinary, electronArguments, { env: croft.env }))
    onTestFinished(() => second.stop('SIGKILL'))

    expect((await second.ended).status).toBe(0)
    await eventually(() => onFrame('isVisible')).toBe(true)
  })

  test('quitting leaves serve running, and the next window has the same size', async () => {
    await onFrame('setSize', 900, 600)
    await eventually(() => onFrame('getSize')).toEqual([900, 600])
    await desktop.quit()
    expect(await served.post('home.status')).toMatchObject({ ok: true })

    desktop = await openDesktop(croft)
    expect(await onFrame('getSize')).toEqual([900, 600])
  })

  test('with a passcode, a locked screen and a closed window each lock it', async () => {
    const { app, page } = desktop
    const passcode = page.getByLabel('Passcode', { exact: true })
    const draft = page.getByRole('textbox', { name: 'Message Fern' })
    const lockItem = () =>
      app.evaluate(({ Menu }) => Menu.getApplicationMenu().getMenuItemById('person.lock').visible)

    async function unlock() {
      await passcode.fill('sesame')
      await passcode.press('Enter')
      await draft.waitFor()
    }

    await served.call('home.setUp', { name: 'Ada' })
    await served.call('agents.create', { name: 'Fern' })
    await draft.waitFor()
    expect(await lockItem()).toBe(false)
    await served.call('people.setPasscode', { passcode: 'sesame' })
    await unlock()
    await eventually(lockItem).toBe(true)

    await draft.fill('half a thought')
    await app.evaluate(({ powerMonitor }) => powerMonitor.emit('lock-screen'))
    await unlock()
    expect(await draft.inputValue()).toBe('half a thought')

    await onFrame('close')
    await passcode.waitFor({ state: 'attached' })
    const reply = await page.evaluate(() => window.croft.call('agents.list', {}))
    expect(reply.error.code).toBe('unauthorized')
  })
})

describe.skipIf(!electronBinary)('a window that was started hidden', () => {
  let croft, served, desktop, model

  const visibleTitles = () =>
    desktop.app.evaluate(({ BrowserWindow }) =>
      BrowserWindow.getAllWindows().flatMap((each) =>
        each.isVisible() ? [each.webContents.getURL().includes('panel') ? 'panel' : 'main'] : [],
      ),
    )
  const notified = () => desktop.app.evaluate(() => globalThis.notified)

  async function openPanel() {
    const opening = desktop.app.waitForEvent('window')
    await desktop.app.evaluate(({ Menu }) =>
      Menu.getApplicationMenu().getMenuItemById('panel').click(),
    )
    return opening
  }

  async function askToWrite(call, file_path) {
    model.script({ calls: [{ name: 'Write', input: { file_path, content: 'milk' } }] })
    const { id } = await call('conversations.create', { agent: 'Fern' })
    await call('conversations.send', { id, text: 'Save it', wait: true })
  }

  beforeAll(async () => {
    croft = createCroft()
    model = await startScriptedModel()
    served = await croft.serve()
    await served.call('home.setUp', { name: 'Ada' })
    const { baseUrl } = model
    await served.call('providers.add', {
      name: 'M',
      kind: 'openai-compatible',
      baseUrl,
      model: 'm',
    })
    await served.call('agents.create', { name: 'Fern' })

    desktop = await openDesktop(croft, '--hidden')
    await desktop.page.getByRole('textbox', { name: 'Message Fern' }).waitFor()
    await desktop.app.evaluate(({ Notification }) => {
      globalThis.notified = []
      Notification.prototype.show = function () {
        globalThis.notified.push(`${this.title}: ${this.body}`)
      }
    })
  })
  afterAll(async () => {
    await desktop?.kill()
    await Promise.all([croft.dispose(), model.close()])
  })

  test('it shows nothing, and the system tells of a question', async () => {
    expect(await visibleTitles()).toEqual([])
    await askToWrite(served.call, 'a&b.txt')
    await eventually(notified).toEqual([expect.stringMatching(/^Fern asks: .*a&amp;b\.txt/)])
  })

  test('the panel answers it, and leads to the main window', async () => {
    const panel = await openPanel()
    model.script('Saved.')
    await panel.getByRole('button', { name: 'Allow', exact: true }).click()
    await panel.getByText('Nothing waits for you').waitFor()
    expect(await visibleTitles()).toEqual(['panel'])

    await panel.getByRole('tab', { name: 'Chat' }).click()
    model.script('Hello, Ada.')
    await panel.getByRole('textbox', { name: 'Message Fern' }).fill('Hello')
    await panel.keyboard.press('Enter')
    await panel.getByText('Hello, Ada.').waitFor()
    await panel.getByRole('button', { name: 'Open Croft' }).click()
    await eventually(visibleTitles).toEqual(['main'])
    await desktop.page
      .getByRole('region', { name: 'Transcript' })
      .getByText('Hello, Ada.')
      .waitFor()
  })

  test('a lock takes the panel away, and a notification then names nothing', async () => {
    const { token } = await served.call('people.setPasscode', { passcode: 'sesame' })
    await desktop.page.getByLabel('Passcode', { exact: true }).waitFor()
    expect(desktop.app.windows()).toHaveLength(1)

    const panel = await openPanel()
    await panel.getByText('Croft is locked').waitFor()
    expect(await panel.locator('body').textContent()).not.toMatch(/Ada|Fern/)

    await desktop.app.evaluate(({ BrowserWindow }) => {
      for (const each of BrowserWindow.getAllWindows()) each.hide()
      globalThis.notified = []
    })
    await askToWrite(httpCalls(served.url, token).call, 'secret.txt')
    await eventually(notified).toEqual(['Croft: Something new is waiting. Unlock to see it.'])
  })
})

describe.skipIf(!electronBinary)('a window on its own', () => {
  test('it holds the home for commands, and frees it on quitting', async () => {
    const croft = createCroft()
    onTestFinished(croft.dispose)
    const { page, quit, kill } = await openDesktop(croft)
    onTestFinished(kill)
    const address = join(croft.home, 'running.json')

    await page.evaluate(() => window.croft.call('home.setUp', { name: 'Ada' }))
    expect(JSON.parse(readFileSync(address, 'utf8')).stay).toBe('lasting')
    expect((await croft.run(['call', 'home.status'])).stdout).toContain('"Ada"')

    await quit()
    expect(() => readFileSync(address)).toThrow('ENOENT')
  })
})
