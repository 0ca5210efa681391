import { toCroftError } from '../../../../base/failures.ts'
import { sum } from '../../../../base/sums.ts'
import { plural } from '../../../../base/text.ts'
import type { CheckNotRun } from '../../../../contract/index.ts'
import { keptInStep } from '../../entries.ts'
import type { Examination, Validator } from '../../governed-action.ts'
import type { Meaning } from '../../meaning/index.ts'
import { readByMeaning } from './by-meaning.ts'
import { readByWords } from './by-words.ts'
import { createIdeaIndex } from './ideas.ts'
import { reportOn, type Suspicion } from './suspicions.ts'

const absent =
  'Rejected ideas were looked for by their own words only, as the local models are not installed.'

/** Finds where an action brings back an idea that a person rejected. */
export function createRejectedValidator(meaning: Meaning): Validator {
  const indexOf = keptInStep(createIdeaIndex)

  return {
    name: 'rejected',
    async examine(action, canons, signal) {
      const indexes = canons.map(indexOf).filter(({ size }) => size > 0)
      if (indexes.length === 0) return examination([])
      for (const index of indexes) await index.catchUp()

      const { suspicions, open, unread } = await readByWords(action, indexes, signal)
      if (open.length === 0) return examination(suspicions)

      try {
        const ideaCount = sum(indexes, ({ size }) => size)
        const more = await readByMeaning(meaning, open, { canons, ideaCount }, signal)
        if (!more) return examination(suspicions, { why: 'absent', reason: absent })

        const kept = suspicions.filter((each) => !more.clears(each))
        const all = [...kept, ...more.suspicions]
        const left = unread + more.unread
        if (left === 0) return examination(all)
        const reason = `The text is too long for the local models: ${plural(left, 'sentence')} could be checked only for the rejected ideas' own words.`
        return examination(all, { why: 'undecided', reason })
      } catch (error) {
        signal.throwIfAborted()
        return examination(suspicions, { why: 'failed', reason: toCroftError(error).message })
      }
    },
  }
}

function examination(
  suspicions: Suspicion[],
  gap?: Pick<CheckNotRun, 'why' | 'reason'>,
): Examination {
  const notRun: CheckNotRun[] = gap ? [{ validator: 'rejected', means: 'local_model', ...gap }] : []
  return { ...reportOn(suspicions), notRun }
}
