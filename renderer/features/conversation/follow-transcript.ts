import { useEffect, useState } from 'react'
import type { CroftEvent, Message } from '../../../main/contract/index.ts'
import { coalesced } from '../../client/coalesced.ts'
import { call, onEvent } from '../../client/runtime.ts'
import { lastSettled, type Transcript, withDelta, withRead } from './transcript.ts'

interface Followed {
  data: Transcript | undefined
  error: Error | null
  refetch: () => void
}

/** The events after which a conversation's words may go elsewhere. */
const reroutes: CroftEvent['type'][] = ['providers.changed', 'agents.changed', 'usage.changed']

/** Enough to fill any window at once, and then pages that hold nothing else up for long. */
const pageSizes = { first: 100, earlier: 500 }

/** A conversation, kept up to date while it is on screen. */
export function useTranscript(id: string): Followed {
  const [followed, setFollowed] = useState<Followed>({
    data: undefined,
    error: null,
    refetch: () => undefined,
  })

  useEffect(() => followTranscript(id, setFollowed), [id])
  return followed
}

function followTranscript(id: string, show: (followed: Followed) => void): () => void {
  let known: Transcript | undefined
  let following = true

  function update(next: Transcript | undefined, error: Error | null = null): void {
    known = next
    if (following) show({ data: known, error, refetch: read })
  }

  const read = coalesced(async () => {
    const after = lastSettled(known)
    const draftAsked = known?.draft?.id

    try {
      const answer = await call('conversations.read', {
        id,
        after,
        last: after === undefined ? pageSizes.first : undefined,
      })
      const draftBeganMeanwhile = known?.draft?.id !== draftAsked
      update(withRead(known, answer, after))
      if (draftBeganMeanwhile) read()
      readEarlier()
    } catch (error) {
      update(known, error as Error)
    }
  })

  const readEarlier = coalesced(async () => {
    if (!known?.hasEarlier) return
    const earlier: Message[] = []

    try {
      for (let before = known.messages[0]?.id; before !== undefined && following;) {
        const page = await call('conversations.read', { id, before, last: pageSizes.earlier })
        earlier.unshift(...page.messages)
        before = page.hasEarlier ? earlier[0]?.id : undefined
      }
      update({ ...known, messages: [...earlier, ...known.messages], hasEarlier: false })
    } catch (error) {
      update(known, error as Error)
    }
  })

  function take(event: CroftEvent): void {
    if (event.type === 'stream.reset' || reroutes.includes(event.type)) read()
    if (!('conversationId' in event) || event.conversationId !== id) return

    const next = known && applied(known, event)
    if (next) update(next)
    else read()
  }

  const stopListening = onEvent(take)
  read()

  return () => {
    following = false
    stopListening()
  }
}

/** Null where the event only announces something that has to be read. */
function applied(known: Transcript, event: CroftEvent): Transcript | null {
  if (event.type === 'turn.delta') return withDelta(known, event)
  if (event.type === 'turn.strain') return { ...known, draft: null }
  return null
}
