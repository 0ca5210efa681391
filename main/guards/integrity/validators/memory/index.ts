import { createBreather } from '../../../../base/slices.ts'
import { keptInStep } from '../../entries.ts'
import type { Validator } from '../../governed-action.ts'
import type { Meaning } from '../../meaning/index.ts'
import { assertionsIn } from './assertions.ts'
import { createFactIndex } from './fact-index.ts'
import { findingOf, type Suspicion, weigh } from './suspicions.ts'

export function createMemoryValidator(_meaning: Meaning): Validator {
  const indexOf = keptInStep(createFactIndex)
  return {
    name: 'memory',
    async examine({ text }, canons) {
      const breathe = createBreather()
      const indexes = canons.map(indexOf)
      for (const index of indexes) await index.catchUp(breathe)
      const all: Suspicion[] = []
      for (const [, assertions] of assertionsIn(text)) {
        for (const said of assertions) {
          if (said.stance === 'open') continue
          all.push(
            ...weigh(
              said,
              indexes.flatMap((index) => [...index.candidatesFor(said)]),
            ).suspected,
          )
        }
        await breathe()
      }
      const clear = all.filter((each) => each.difference?.certainty === 'clear' && !each.isDistant)
      return {
        findings: clear.map((each) => findingOf(each, 'deterministic')),
        doubts: [],
        notRun: [],
      }
    },
  }
}
