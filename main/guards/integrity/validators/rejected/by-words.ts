import { createBreather } from '../../../../base/slices.ts'
import type { GovernedAction } from '../../governed-action.ts'
import { type Sentence, sentencesOf } from '../../wording/index.ts'
import type { Idea, IdeaIndex } from './ideas.ts'
import { isBroughtIn, packagesIn } from './installs.ts'
import { surenessOf } from './overlap.ts'
import { type Part, partsOf } from './stance.ts'
import { mostFindings, type Suspicion } from './suspicions.ts'

export interface Said {
  quote: string
  parts: Part[]
}

export interface Reading {
  suspicions: Suspicion[]
  /** The sentences of prose in which the words alone showed no revival, for the models to read. */
  open: Said[]
  /** How many more of them there are, past `mostOpen`. */
  unread: number
}

const mostOpen = 400

/** Reads the whole text, however long, and lets other work in as it goes. */
export async function readByWords(
  { text, kind }: GovernedAction,
  indexes: IdeaIndex[],
  signal: AbortSignal,
): Promise<Reading> {
  const reading: Reading = { suspicions: [], open: [], unread: 0 }
  const breathe = createBreather()
  const sharing = (stems: string[]) => indexes.flatMap((index) => [...index.sharing(stems)])
  const counts = { finding: 0, doubt: 0 }

  for (const sentence of sentencesOf(text)) {
    const parts = sentence.block === 'code' ? [] : partsOf(sentence)
    // A tool's text is mostly code and data, where only an outright proposal means one.
    const weighed = kind === 'tool' ? parts.filter(({ stance }) => stance === 'proposes') : parts
    const isCode = kind === 'tool' || sentence.block === 'code'
    const found = [
      ...inProse(sentence, weighed, sharing),
      ...(isCode ? inCode(sentence, sharing) : []),
    ].filter(({ sureness }) => kind !== 'tool' || sureness === 'finding')

    for (const each of found) {
      if (counts[each.sureness]++ < mostFindings * 5) reading.suspicions.push(each)
    }
    const isSettled = isCode || found.some(({ sureness }) => sureness === 'finding')
    if (!isSettled && reading.open.length >= mostOpen) reading.unread++
    else if (!isSettled) reading.open.push({ quote: sentence.text, parts })

    await breathe()
    signal.throwIfAborted()
  }
  return reading
}

type Sharing = (stems: string[]) => Idea[]

function inProse({ text }: Sentence, parts: Part[], sharing: Sharing): Suspicion[] {
  const found: Suspicion[] = []
  for (const part of parts) {
    if (part.stance === 'declines' || part.stance === 'states') continue
    for (const idea of sharing(part.words.map(({ stem }) => stem))) {
      const sureness = surenessOf(idea, part)
      if (sureness) found.push({ idea, quote: text, sureness, by: 'deterministic' })
    }
  }
  return found
}

function inCode({ text }: Sentence, sharing: Sharing): Suspicion[] {
  const packages = packagesIn(text)
  return sharing(packages)
    .filter((idea) => isBroughtIn(idea, packages))
    .map((idea) => ({ idea, quote: text, sureness: 'finding', by: 'deterministic' }))
}
