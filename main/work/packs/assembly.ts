import type { AgentCaller } from '../../base/caller.ts'
import { createBreather } from '../../base/slices.ts'
import { CroftError, type PackKind, type PackPart, type PackSource } from '../../contract/index.ts'
import { createFitter } from './fitting.ts'
import type { PackNeeds } from './needs.ts'
import { openQuestions } from './open-questions.ts'
import { createSourceReader, entryPart, fingerprintOf, type Read } from './sources.ts'

export interface Order {
  kind: PackKind
  budget: number
  /** Earlier ones have the first claim to the room. */
  sources: PackSource[]
  /** `origin` is the conversation that it was drafted from, until the person rewrites it. */
  next?: { text: string; origin?: string }
  questions: string[]
  /** Sources that nobody has just chosen. One of these that cannot be had is dropped. */
  carried?: PackSource[]
}

export interface Assembled {
  parts: PackPart[]
  tokens: number
  /** Fingerprints of the approved entries that did not fit. */
  passedOver: string[]
}

/** Those of a source that is gone, or is no longer one that may be packed. */
export const goneCodes: string[] = [
  'not_found',
  'fenced',
  'forbidden',
  'forgotten',
  'invalid_input',
]

/** Reads an order's sources as they are now, and fits them to its budget. Stores nothing. */
export async function assemble(
  needs: PackNeeds,
  caller: AgentCaller,
  order: Order,
): Promise<Assembled> {
  const reader = createSourceReader(needs, caller)
  const fitter = createFitter(order.budget)
  const breathe = createBreather()
  const parts = ownWords(order).map((read) => fitter.take(read))
  const passedOver: string[] = []

  if (order.kind === 'restart') {
    for (const entry of await reader.entries()) {
      const part = fitter.take(entryPart(entry))
      if (part.leftOut) passedOver.push(fingerprintOf(entry))
      else parts.push(part)
      await breathe()
    }
    const waiting = await openQuestions(needs, caller, await reader.entries())
    parts.push(...waiting.map((question) => fitter.take(question)))
  }

  const carried = new Set(order.carried?.map(keyOf))
  const taken = new Set<string>()
  for (const source of order.sources) {
    const read = await reader.read(source).catch((error: unknown) => {
      const isGone = error instanceof CroftError && goneCodes.includes(error.code)
      if (isGone && carried.has(keyOf(source))) return undefined
      throw error
    })
    if (!read || (read.kind === 'entry' && order.kind === 'restart')) continue

    const key = read.kind === 'note' || read.kind === 'file' ? read.label : keyOf(source)
    if (!taken.has(key)) parts.push(fitter.take(read))
    taken.add(key)
    await breathe()
  }
  return { parts, tokens: fitter.used(), passedOver }
}

function keyOf(source: PackSource): string {
  return JSON.stringify(source)
}

function ownWords({ next, questions }: Order): Read[] {
  return [
    ...(next?.text ? [{ kind: 'next', label: 'Next step', ...next } as const] : []),
    ...questions.map((text) => ({ kind: 'question', label: 'Question', text }) as const),
  ]
}
