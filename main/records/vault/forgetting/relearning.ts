import type { Caller } from '../../../base/caller.ts'
import { decodeText } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import type { NoteChange } from '../commit-steps.ts'
import type { Forgotten } from './forgotten.ts'

/** Refuses an agent's edit that would bring back what a person had deleted. */
export function refuseRelearning(
  forgotten: Forgotten,
  caller: Caller,
  changes: (NoteChange & { before: string | null })[],
): void {
  const screen = caller.agent && forgotten.screenFor(caller)
  if (!screen) return

  const before = changes.map((change) => change.before ?? '').join('\n')
  for (const { bytes } of changes) {
    const text = bytes ? decodeText(bytes).text : ''
    const sentence = screen.firstIn(text, before)
    if (sentence === undefined) continue

    // Errors are stored and replayed, so this one gives no more than the sentence's first letters.
    const [start = ''] = /\p{L}{1,6}/u.exec(sentence) ?? []
    const line = text.slice(0, Math.max(0, text.indexOf(sentence))).split('\n').length
    const place = `Line ${line} of the note ("${start}…")`
    throw new CroftError(
      'forgotten',
      `${place} would bring back something that a person deleted.`,
      {
        remedy:
          'Nothing was saved. Save the rest without it. A person can write it themselves, or allow ' +
          'it again in Memory, under Forgotten.',
      },
    )
  }
}

/** History keeps a deleted note for people, and not for agents. */
export function refuseRereading(
  forgotten: Forgotten,
  caller: Caller,
  id: string,
  revision: string,
): void {
  if (!caller.agent || !forgotten.screenFor(caller)?.hides(id, revision)) return
  throw new CroftError('forgotten', `A person deleted ${id}, so agents do not read it.`, {
    remedy: 'They can restore it from its history.',
  })
}
