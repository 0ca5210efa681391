import { useEffect, useState } from 'react'
import { coalesced } from '../../client/coalesced.ts'
import { call, onEvent } from '../../client/runtime.ts'
import { noProgress, type Progress, withEvents } from './run-progress.ts'

const eventsAtOnce = 1000

export interface FollowedRun {
  progress: Progress | undefined
  /** The log holds more than has been read. */
  isBehind: boolean
  error: unknown
  retry?: () => void
}

/** Reads a run's log, and from then on only what is added to it. */
export function useFollowedRun(runId: string): FollowedRun {
  const [followed, setFollowed] = useState<FollowedRun>({
    progress: undefined,
    isBehind: true,
    error: null,
  })

  useEffect(() => {
    let progress = noProgress
    let isFollowing = true

    async function readOn(): Promise<void> {
      const page = await call('runs.log', {
        runId,
        after: progress.lastNumber,
        limit: eventsAtOnce,
      })
      if (!isFollowing) return

      progress = withEvents(progress, page.events)
      setFollowed({ progress, isBehind: page.hasMore, error: null })
      if (page.hasMore) catchUp()
    }

    const catchUp: () => void = coalesced(() =>
      readOn().catch((error: unknown) =>
        setFollowed((before) => ({ ...before, error, retry: catchUp })),
      ),
    )

    const stopListening = onEvent((event) => {
      const isAboutIt =
        (event.type === 'run.progress' || event.type === 'run.changed') && event.runId === runId
      if (isAboutIt || event.type === 'stream.reset') catchUp()
    })
    catchUp()

    return () => {
      isFollowing = false
      stopListening()
    }
  }, [runId])

  return followed
}
