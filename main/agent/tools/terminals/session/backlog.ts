import type { TerminalOutput } from '../../../../contract/index.ts'

/** In characters, as offsets are. Larger reads add some 40 MB of garbage to Croft's own process. */
export const backlogSizes = { kept: 2 * 1024 * 1024, mostUnread: 512 * 1024, read: 80 * 1024 }
/** A viewer that has not read for this long has gone or stalled, and is no longer waited for. */
export const viewerPatienceMs = 1000
/** Small pieces are joined up to this length, so that a trickle cannot make millions of them. */
const pieceLength = 16 * 1024

/** The latest output, by offset. The fastest viewer sets the program's pace. */
export interface Backlog {
  add(text: string): void
  end(): void
  /** Resolves when there is output after the offset, there never will be, or the time is up. */
  waitPast(offset: number, waitMs: number): Promise<void>
  /** Undefined where that offset is no longer kept. */
  since(offset: number): TerminalOutput | undefined
  skipToEnd(): TerminalOutput
  isViewerBehind(): boolean
}

/** `onPace` is called when `isViewerBehind` may have turned false. */
export function createBacklog(onPace: () => void): Backlog {
  const pieces: { start: number; text: string }[] = []
  const waiting = new Set<() => void>()
  let length = 0
  let hasEnded = false
  let viewer: { offset: number; patience: NodeJS.Timeout } | undefined

  function deliver(data: string, offset: number): TerminalOutput {
    if (offset >= (viewer?.offset ?? 0)) {
      clearTimeout(viewer?.patience)
      viewer = { offset, patience: setTimeout(forgetViewer, viewerPatienceMs) }
      onPace()
    }
    return { data, offset, isLast: hasEnded && offset === length }
  }

  function forgetViewer(): void {
    viewer = undefined
    onPace()
  }

  function wakeAll(): void {
    for (const wake of waiting) wake()
  }

  return {
    add(text) {
      if (text === '') return

      const last = pieces.at(-1)
      if (last && last.text.length < pieceLength) last.text += text
      else pieces.push({ start: length, text })
      length += text.length

      while (length - (pieces[1]?.start ?? length) >= backlogSizes.kept) pieces.shift()
      wakeAll()
    },

    end() {
      hasEnded = true
      wakeAll()
    },

    async waitPast(offset, waitMs) {
      if (offset !== length || hasEnded) return

      await new Promise<void>((resolve) => {
        const timer = setTimeout(wake, waitMs)
        function wake(): void {
          clearTimeout(timer)
          waiting.delete(wake)
          resolve()
        }
        waiting.add(wake)
      })
    },

    since(offset) {
      if (offset < (pieces[0]?.start ?? 0) || offset > length) return undefined

      const data = pieces
        .filter(({ start, text }) => start + text.length > offset)
        .filter(({ start }) => start < offset + backlogSizes.read)
        .map(({ start, text }) => text.slice(Math.max(0, offset - start)))
        .join('')
      return deliver(data, offset + data.length)
    },

    skipToEnd: () => deliver('', length),
    isViewerBehind: () => viewer !== undefined && length - viewer.offset > backlogSizes.mostUnread,
  }
}
