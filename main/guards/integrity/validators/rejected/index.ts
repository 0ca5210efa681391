import { excerpt } from '../../../../base/text.ts'
import type { Finding } from '../../../../contract/index.ts'
import { cited, keptInStep } from '../../entries.ts'
import type { Validator } from '../../governed-action.ts'
import type { Meaning } from '../../meaning/index.ts'
import { sentencesOf } from '../../wording/index.ts'
import { createIdeaIndex } from './ideas.ts'
import { surenessOf } from './overlap.ts'
import { partsOf } from './stance.ts'

export function createRejectedValidator(_meaning: Meaning): Validator {
  const indexOf = keptInStep(createIdeaIndex)

  return {
    name: 'rejected',
    examine({ text }, canons) {
      const indexes = canons.map(indexOf).filter(({ size }) => size > 0)
      const findings: Finding[] = []
      for (const sentence of indexes.length > 0 ? sentencesOf(text) : []) {
        for (const part of partsOf(sentence)) {
          const stems = part.words.map(({ stem }) => stem)
          for (const idea of indexes.flatMap((index) => [...index.sharing(stems)])) {
            if (surenessOf(idea, part) !== 'finding') continue
            const { entry } = idea
            const why = entry.reason ? `: ${excerpt(entry.reason, 200)}` : '.'
            findings.push({
              validator: 'rejected',
              reason: `This brings back "${excerpt(entry.text, 200)}", which was rejected${why}`,
              quote: sentence.text,
              entry: cited(entry),
              by: 'deterministic',
            })
          }
        }
      }
      return Promise.resolve({ findings, doubts: [], notRun: [] })
    },
  }
}
