import type { Handlers } from '../../base/caller.ts'
import type { Foundation } from '../../base/foundation.ts'
import { CroftError, draftLimits } from '../../contract/index.ts'

export function createDrafts({
  store,
}: Foundation): Handlers<'people.drafts' | 'people.keepDraft'> {
  function refuseUnlessItFits(personId: string, key: string, bytes: number): void {
    if (bytes > draftLimits.bytesEach) {
      const most = `${draftLimits.bytesEach / 2 ** 20} MB`
      throw new CroftError('too_large', `A draft of over ${most} is lost when the window locks.`, {
        remedy: 'Send or save it first.',
      })
    }

    const others = store.one<{ count: number; bytes: number }>(
      `SELECT count(*) AS count, total(octet_length(text)) AS bytes
       FROM drafts WHERE person_id = ? AND key != ?`,
      personId,
      key,
    )
    if (others.count >= draftLimits.count || others.bytes + bytes > draftLimits.bytesInAll) {
      throw new CroftError('too_large', 'There is no room to keep another draft.', {
        remedy: 'Send, save or discard some of the others.',
      })
    }
  }

  return {
    'people.drafts': (_input, { person }) => ({
      drafts: store.all('SELECT key, text FROM drafts WHERE person_id = ? ORDER BY key', person.id),
    }),

    'people.keepDraft'({ key, text }, { person }) {
      if (text === null) {
        store.run('DELETE FROM drafts WHERE person_id = ? AND key = ?', person.id, key)
      } else {
        refuseUnlessItFits(person.id, key, Buffer.byteLength(text))
        store.run('INSERT OR REPLACE INTO drafts VALUES (?, ?, ?)', person.id, key, text)
      }
      return {}
    },
  }
}
