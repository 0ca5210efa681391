import { test as base, expect, type Page } from '@playwright/test'
import type { Agent } from '../../../main/contract/index.ts'
import { createCroft, type Croft, type Served } from '../../support/croft-process.ts'
import { type ScriptedHub, startScriptedHub } from '../../support/scripted-hub.ts'
import { type ScriptedModel, startScriptedModel } from '../../support/scripted-model.ts'
import { chromiumPath, leanFlag, noChromium, offlineFlags } from './chromium.ts'

/** A running home in which Ada has an agent, Fern. The page shows a new conversation with it. */
export interface Home extends Served {
  agent: Agent
  /** The id of a note in the agent's vault. */
  note(path: string): string
}

interface Fixtures {
  croft: Croft
  model: ScriptedModel
  hub: ScriptedHub
  home: Home
  needsChromium: void
  /** A newcomer's sidebar is folded. Most tests begin as someone who has pressed More. */
  isNewcomer: boolean
}

function unfoldSidebar() {
  if (location.protocol === 'http:')
    localStorage.setItem('croft.sidebar-more', JSON.stringify({ state: { open: true } }))
}

export const test = base.extend<Fixtures>({
  launchOptions: { executablePath: chromiumPath, args: [...offlineFlags, leanFlag] },

  isNewcomer: [false, { option: true }],

  async context({ context, isNewcomer }, use) {
    if (!isNewcomer) await context.addInitScript(unfoldSidebar)
    await use(context)
  },

  needsChromium: [
    async ({ browserName: _ }, use, testInfo) => {
      if (!chromiumPath && process.env.CI === 'true') throw new Error(noChromium)
      if (!chromiumPath) console.warn(`SKIPPED: ${noChromium}`)
      testInfo.skip(!chromiumPath, noChromium)
      await use()
    },
    { auto: true },
  ],

  // No test may end with an uncaught error or with something that the security policy blocked.
  async page({ page }, use) {
    const faults: string[] = []
    page.on('pageerror', (error) => faults.push(error.message))
    page.on('console', (line) => {
      if (line.text().includes('Content Security Policy')) faults.push(line.text())
    })

    // Discovery would knock at this machine's real ports. A test that wants it gives addresses.
    await page.route('**/api/providers.discover', (route) => {
      faults.push('The page looked for servers unasked.')
      return route.abort()
    })

    await use(page)
    expect(faults).toEqual([])
  },

  async croft({ needsChromium: _ }, use) {
    const croft = createCroft()
    await use(croft)
    await croft.dispose()
  },

  async model({ needsChromium: _ }, use) {
    const model = await startScriptedModel()
    await use(model)
    await model.close()
  },

  async hub({ croft }, use) {
    const hub = await startScriptedHub()
    croft.env.HF_ENDPOINT = hub.url
    await use(hub)
    await hub.close()
  },

  async home({ croft, model, page }, use) {
    const served = await croft.serve()
    await served.call('home.setUp', { name: 'Ada' })
    await served.call('providers.add', {
      name: 'Small',
      kind: 'openai-compatible',
      baseUrl: model.baseUrl,
      model: 'small',
      vision: true,
    })
    const agent = await served.call('agents.create', { name: 'Fern' })

    await page.goto(`${served.url}/#token=${served.token}`)
    await expect(composer(page)).toBeVisible()
    await use({ ...served, agent, note: (path) => `soul://${agent.vault}/${path}` })
  },
})

export const composer = (page: Page) => page.getByRole('textbox', { name: 'Message Fern' })
export const transcript = (page: Page) => page.getByRole('region', { name: 'Transcript' })
export const sidebar = (page: Page) => page.getByRole('navigation', { name: 'Sidebar' })

export const button = (within: Pick<Page, 'getByRole'>, name: string | RegExp) =>
  within.getByRole('button', { name, exact: true })

export async function say(page: Page, text: string): Promise<void> {
  await composer(page).fill(text)
  await composer(page).press('Enter')
}

/** A step of the scripted model in which it calls one tool. */
export const calling = (name: string, input: unknown) => ({ calls: [{ name, input }] })

export { expect }
