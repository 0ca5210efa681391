import { ArrowDown } from 'lucide-react'
import { type ReactNode, useEffect, useMemo, useRef, useState } from 'react'
import { Virtuoso, type VirtuosoHandle } from 'react-virtuoso'
import { useSpot } from '../../shell/navigation.ts'
import { IconButton } from '../../ui/button.tsx'
import { Loading } from '../../ui/states.tsx'
import { SelectionOffers } from '../integrity/decided/selection-offers.tsx'
import { MessageRow } from './message-row.tsx'
import { countSettled, type Row, rowsOf } from './rows.ts'
import './transcript-list.css'
import type { Transcript } from './transcript.ts'

/** How far from the end still counts as being there. */
const slackPixels = 24
const roomInFront = 100_000_000

export function TranscriptList({ transcript }: { transcript: Transcript }): ReactNode {
  const spot = useSpot(({ spot }) => (spot?.within === transcript.id ? spot.at : undefined))
  const awaitsSpot =
    transcript.hasEarlier &&
    spot !== undefined &&
    !transcript.messages.some(({ id }) => id === spot)

  return awaitsSpot ? <Loading /> : <Rows transcript={transcript} spot={spot} />
}

function Rows({ transcript, spot }: { transcript: Transcript; spot?: string }): ReactNode {
  const rows = useRows(transcript)
  const firstIndex = useFirstIndex(rows)
  const spotIndex = spot === undefined ? -1 : rows.findIndex(({ message }) => message.id === spot)
  const [sought, setSought] = useState(spot)
  if (spot !== undefined && spot !== sought) setSought(spot)

  const [firstShown] = useState(() =>
    spotIndex < 0
      ? ({ index: Math.max(rows.length - 1, 0), align: 'end' } as const)
      : ({ index: spotIndex, align: 'start' } as const),
  )
  const [scroller, setScroller] = useState<HTMLElement | null>(null)
  const list = useRef<VirtuosoHandle>(null)
  const { following, setFollowing, keepUp } = useFollowing(scroller, spotIndex < 0)

  const lastSaid = transcript.messages.findLast(({ role, wake }) => role === 'user' && !wake)?.id
  const followedSince = useRef(lastSaid)
  useEffect(() => {
    if (followedSince.current !== lastSaid) setFollowing(true)
    followedSince.current = lastSaid
  }, [lastSaid, setFollowing])

  useEffect(() => {
    if (spotIndex < 0) return
    // A list that is only now being drawn begins there by itself.
    if (scroller) {
      setFollowing(false)
      list.current?.scrollToIndex({ index: spotIndex, align: 'start' })
    }
    useSpot.setState({ spot: null })
  }, [spotIndex, scroller, setFollowing])

  if (rows.length === 0) return <p className="loading">Nothing has been said here yet.</p>

  function toEnd(): void {
    list.current?.scrollToIndex({ index: 'LAST', align: 'end' })
    setFollowing(true)
  }

  return (
    <>
      <Virtuoso
        ref={list}
        className="transcript"
        role="region"
        aria-label="Transcript"
        data={rows}
        firstItemIndex={firstIndex}
        computeItemKey={(_, row) => row.message.id}
        initialTopMostItemIndex={firstShown}
        increaseViewportBy={800}
        scrollerRef={(element) => setScroller(element instanceof HTMLElement ? element : null)}
        totalListHeightChanged={keepUp}
        itemContent={(_, row) => (
          <MessageRow
            row={row}
            conversationId={transcript.id}
            agent={transcript.agent}
            isSought={row.message.id === sought}
            canRetry={row === rows.at(-1) && transcript.state === 'failed' && !transcript.ended}
          />
        )}
      />
      <SelectionOffers conversationId={transcript.id} agent={transcript.agent} />
      {!following && (
        <div className="transcript-to-end">
          <IconButton look="plain" icon={ArrowDown} label="Go to the end" onClick={toEnd} />
        </div>
      )}
    </>
  )
}

/** Each piece of a reply makes only the last few rows anew, however long the conversation is. */
function useRows(transcript: Transcript): Row[] {
  const { messages } = transcript
  const settled = useMemo(() => {
    const count = countSettled(messages)
    const atRest = { draft: null, state: null, updatedAt: '' }
    return { count, rows: rowsOf({ ...atRest, messages: messages.slice(0, count) }) }
  }, [messages])

  return useMemo(
    () => settled.rows.concat(rowsOf({ ...transcript, messages: messages.slice(settled.count) })),
    [settled, transcript, messages],
  )
}

/** Virtuoso keeps its place when rows are put in front, if this falls by their number. */
function useFirstIndex(rows: Row[]): number {
  // A result's row goes when its call arrives, so it cannot be counted from.
  const [anchor] = useState(() => {
    const at = rows.findIndex(
      ({ message, isDraft }) => message.role !== 'tool' && !isDraft && !message.queued,
    )
    return { at, id: rows[at]?.message.id }
  })
  if (anchor.id === undefined) return roomInFront
  return roomInFront + anchor.at - rows.findIndex(({ message }) => message.id === anchor.id)
}

/** Keeps the end in view as the list grows, until the reader scrolls up. */
function useFollowing(scroller: HTMLElement | null, atFirst: boolean) {
  const [following, setFollowing] = useState(atFirst)
  const isFollowing = useRef(atFirst)

  const controls = useMemo(() => {
    function keepUp(): void {
      requestAnimationFrame(() => {
        if (isFollowing.current) scroller?.scrollTo({ top: scroller.scrollHeight })
      })
    }

    function follow(wanted: boolean): void {
      isFollowing.current = wanted
      setFollowing(wanted)
      keepUp()
    }

    return { keepUp, setFollowing: follow }
  }, [scroller])

  useEffect(() => {
    if (!scroller) return
    let last = { top: scroller.scrollTop, height: scroller.scrollHeight }

    const onScroll = () => {
      const now = { top: scroller.scrollTop, height: scroller.scrollHeight }
      // A list that has shrunk scrolls up by itself.
      const wentUp = now.top < last.top && now.height - now.top > last.height - last.top
      const atEnd = now.height - now.top - scroller.clientHeight < slackPixels
      last = now

      if (atEnd && !wentUp) controls.setFollowing(true)
      else if (!atEnd && wentUp) controls.setFollowing(false)
    }

    const resizes = new ResizeObserver(controls.keepUp)
    resizes.observe(scroller)
    scroller.addEventListener('scroll', onScroll)

    return () => {
      resizes.disconnect()
      scroller.removeEventListener('scroll', onScroll)
    }
  }, [scroller, controls])

  return { following, ...controls }
}
