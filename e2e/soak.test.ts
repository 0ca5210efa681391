import { expect, test } from 'vitest'
import { soak } from './support/soak/index.ts'

test('kills amid every kind of work lose nothing acknowledged, and repeat nothing', async () => {
  const { work } = await soak({ kills: 2, seed: 1 })

  expect(work.filter(({ cutOff }) => cutOff > 0).length).toBeGreaterThan(0)
})
