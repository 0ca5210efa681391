import { useEffect } from 'react'
import { deskEveryMs } from '../../../main/contract/index.ts'
import { hasCode } from '../../client/failures.ts'
import { useAnswer } from '../../client/queries.ts'
import { call, isDesktop, onEvent } from '../../client/runtime.ts'
import { toast, toastFailure } from '../../ui/toasts.tsx'
import { idleMs } from '../people/idle.ts'

/** Shows notices as they come and, with the person's leave, tells whether they are at this page. */
export function useDesk(): void {
  const hasPresence = useAnswer('senses.settings', {}).data?.presence === true

  useEffect(
    () =>
      onEvent((event) => {
        if (event.type === 'notice.shown') toast(`${event.from}: ${event.text}`, 'notice')
      }),
    [],
  )

  // The desktop app asks the system, which knows of every window.
  useEffect(() => {
    if (!hasPresence || isDesktop) return undefined
    const timer = setInterval(tell, deskEveryMs)
    document.addEventListener('visibilitychange', tell)
    tell()
    return () => {
      clearInterval(timer)
      document.removeEventListener('visibilitychange', tell)
    }
  }, [hasPresence])
}

/** A hidden tab knows nothing of its person, and must not contradict one that is in use. */
function tell(): void {
  if (document.hidden) return
  call('senses.desk', { idleSeconds: Math.floor(idleMs() / 1000) }).catch((error: unknown) => {
    // The frame's banner reports a lost runtime, and the picker an ended session.
    if (!hasCode(error, 'runtime_unavailable') && !hasCode(error, 'unauthorized'))
      toastFailure(error)
  })
}
