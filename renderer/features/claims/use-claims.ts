import { useEffect } from 'react'
import { refresh, useAnswer } from '../../client/queries.ts'

const projectPollMs = 4000

/** False until the runtime has said so, so that nothing of claims flashes by while they are off. */
export function useClaimsOn(): boolean {
  return useAnswer('claims.status', {}).data?.on === true
}

type ProjectMethod = 'claims.list' | 'claims.overview'

/** No event announces that a project's files have changed, and with them its claims' status. */
export function useRereadOnFocus(method: ProjectMethod, enabled: boolean): void {
  useEffect(() => {
    if (!enabled) return

    const reread = () => void refresh(method)
    window.addEventListener('focus', reread)
    return () => window.removeEventListener('focus', reread)
  }, [method, enabled])
}

/** The pause starts when a reading ends, so a large project is never read back to back. */
export function useRereadOften(method: ProjectMethod, enabled: boolean): void {
  useEffect(() => {
    if (!enabled) return

    let isStopped = false
    let timer = setTimeout(() => void reread(), projectPollMs)

    async function reread(): Promise<void> {
      if (!document.hidden) await refresh(method)
      if (!isStopped) timer = setTimeout(() => void reread(), projectPollMs)
    }

    return () => {
      isStopped = true
      clearTimeout(timer)
    }
  }, [method, enabled])
}
