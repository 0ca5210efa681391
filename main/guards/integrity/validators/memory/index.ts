import { createBreather } from '../../../../base/slices.ts'
import { type Canon, keptInStep } from '../../entries.ts'
import type { Examination, Validator } from '../../governed-action.ts'
import type { Meaning } from '../../meaning/index.ts'
import { assertionsIn } from './assertions.ts'
import { createFactIndex } from './fact-index.ts'
import { findingOf, type Suspicion, weigh } from './suspicions.ts'

/** With `entryId`, the text is that entry's own, and is compared with every entry but itself. */
type Examined = { text: string; entryId?: string }

export interface MemoryValidator extends Validator {
  examine(examined: Examined, canons: Canon[], signal: AbortSignal): Promise<Examination>
}

export function createMemoryValidator(_meaning: Meaning): MemoryValidator {
  const indexOf = keptInStep(createFactIndex)
  return {
    name: 'memory',
    async examine({ text, entryId }, canons) {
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
              indexes
                .flatMap((index) => [...index.candidatesFor(said)])
                .filter(({ entry }) => entry.id !== entryId),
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
