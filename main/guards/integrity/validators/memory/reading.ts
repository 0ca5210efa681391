import type { Sentence } from '../../wording/index.ts'
import { type Assertion, assertionsIn } from './assertions.ts'
import type { FactIndex } from './fact-index.ts'
import { takesBack } from './stance.ts'
import { type Suspicion, weigh } from './suspicions.ts'

export interface Reading {
  suspected: Suspicion[]
  /** Assertions with a word of some fact in them, on which the words alone settle nothing. */
  unsettled: Assertion[]
}

export function isClear({ difference, isDistant }: Suspicion): boolean {
  return difference?.certainty === 'clear' && !isDistant
}

/** Reads all of a text against the facts, with a pause after each sentence. */
export async function readAgainst(
  indexes: FactIndex[],
  { text, entryId }: { text: string; entryId?: string },
  pause: () => Promise<void>,
): Promise<Reading> {
  const suspected: Suspicion[] = []
  const unsettled: Assertion[] = []
  let previous: Sentence | undefined

  for (const [sentence, assertions] of assertionsIn(text)) {
    for (const said of assertions) {
      if (takesBack(said.text)) soften(suspected, [sentence, previous])
      const keys = [...said.terms.map(({ key }) => key), ...said.setting]
      const isKnown = keys.some((key) => indexes.some((index) => index.knows(key)))
      if (said.stance === 'open' || !isKnown) continue

      const candidates = indexes.flatMap((index) => [...index.candidatesFor(said)])
      const weighed = weigh(
        said,
        candidates.filter(({ entry }) => entry.id !== entryId),
      )
      suspected.push(
        ...weighed.suspected.filter(({ difference }) => difference?.certainty !== 'possible'),
      )

      const isSettled = weighed.restated.length > 0 || weighed.suspected.some(isClear)
      if (!isSettled && said.stance === 'asserted' && said.terms.length > 0) unsettled.push(said)
    }
    previous = sentence
    await pause()
  }
  return { suspected, unsettled }
}

/** What its writer takes back at once is a doubt at most. */
function soften(suspected: Suspicion[], sentences: (Sentence | undefined)[]): void {
  for (const each of suspected.slice(-20))
    if (sentences.includes(each.said.sentence)) each.isDistant = true
}
