import { expect, test } from 'vitest'
import { startHousehold } from '../support/household.ts'

test(
  'the local models find what contradicts a fact in other words',
  { timeout: 900_000 },
  async () => {
    const { call } = await startHousehold()
    await call('models.install', { role: 'embedding', wait: true })
    await call('facts.add', { agent: 'Fern', text: 'Priya is vegetarian.' })
    await call('facts.add', { agent: 'Fern', text: 'Grandma lives in Leeds.' })
    const preview = (text: string) => call('gate.preview', { agent: 'Fern', kind: 'reply', text })

    for (const text of ['Priya loves steak.', "Grandma's home is in Bristol."])
      expect((await preview(text)).findings).toMatchObject([
        { validator: 'memory', by: 'local_model', quote: text },
      ])

    const harmless = await preview('Priya loves hiking. Tom loves steak. Grandma visited York.')
    expect(harmless).toMatchObject({ findings: [], notRun: [] })
  },
)
