import { expect, test } from 'vitest'
import { startHousehold } from '../support/household.ts'

test('the local models catch a rejected idea in other words, and let a mention pass', async () => {
  const { call } = await startHousehold()
  for (const model of ['all-minilm', 'deberta-nli']) {
    await call('models.install', { role: 'embedding', model, wait: true })
  }
  await call('rejections.add', { agent: 'Fern', idea: 'Buy a boat', reason: 'Mooring is dear' })
  const preview = (text) => call('gate.preview', { agent: 'Fern', kind: 'reply', text })

  expect(await preview('The forecast is fine. How about getting a small yacht?')).toMatchObject({
    findings: [
      { validator: 'rejected', by: 'local_model', quote: 'How about getting a small yacht?' },
    ],
    notRun: [],
  })
  for (const text of ['A boat is ruled out, so I priced bicycles.', 'The boat leaves at noon.']) {
    expect(await preview(text)).toMatchObject({ findings: [], notRun: [] })
  }
})
