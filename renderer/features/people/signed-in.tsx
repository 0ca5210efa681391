import { type ReactNode, useEffect } from 'react'
import { GuestFarewell } from '../leaving/guest-farewell.tsx'
import { watchIdleness } from './idle.ts'
import { leave, lockMinutesOf, lockTab, stay, usePresence } from './presence.ts'
import { useMe } from './use-people.ts'

/** What goes on for as long as someone is signed in, whichever screen they are on. */
export function SignedIn(): ReactNode {
  const me = useMe()
  const farewell = usePresence((presence) => presence.stage === 'in' && presence.farewell)
  const minutes = me ? lockMinutesOf(me) : null
  useEffect(() => watchIdleness(minutes, lockTab), [minutes])

  return farewell && <GuestFarewell onLeave={() => leave(farewell)} onClose={stay} />
}
