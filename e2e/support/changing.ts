import { delimiter } from 'node:path'
import { onTestFinished, vi } from 'vitest'
import { scratchFolder, startHousehold } from './household.ts'
import { makeShop, put, standInClient, texts } from './shop.ts'

/** A household with the project "shop" and one change to it, which has nothing written yet. */
export async function startChange(within = '') {
  const programs = standInClient(scratchFolder(), '. ../script.sh')
  vi.stubEnv('PATH', programs + delimiter + process.env.PATH)
  onTestFinished(() => void vi.unstubAllEnvs())

  const household = await startHousehold()
  const { call, folder, fern } = household
  const shop = makeShop(folder, within)
  await call('projects.add', { path: shop.path, name: 'shop' })
  const { id } = await call('changes.create', {
    project: 'shop',
    agent: 'Fern',
    title: 'Count in cents',
  })

  const act = (method, input = {}) => call(`changes.${method}`, { id, ...input })
  const stageOf = async (name) => (await act('read')).stages.find(({ stage }) => stage === name)
  const write = async (stage, text) =>
    act('write', { stage, text, expectedRevision: (await stageOf(stage)).revision })
  const approve = async (stage) =>
    act('approve', { stage, revision: (await stageOf(stage)).revision })

  async function plan(text = texts.plan) {
    for (const [stage, words] of Object.entries({ ...texts, plan: text })) {
      await write(stage, words)
      await approve(stage)
    }
  }

  /** Has the stand-in client run a script, and gives what it printed. */
  async function work(script) {
    put(fern.workspace, 'script.sh', script)
    const tab = await act('launch', { client: 'claude-code', columns: 300 })
    for (let output = { offset: 0, isLast: false }; !output.isLast;)
      output = await call('terminals.read', { id: tab.id, after: output.offset })
    return (await call('terminals.text', { id: tab.id })).text
  }

  return {
    ...household,
    ...{ id, shop, act, stageOf, approve, plan, work, writeStage: write },
    states: async () => (await act('read')).stages.map(({ state }) => state),
    claims: async () => (await call('claims.list', { kind: 'project', name: 'shop' })).claims,
  }
}
