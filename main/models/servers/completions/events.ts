import { createParser } from 'eventsource-parser'
import { isObject, jsonOrText } from '../../../base/json.ts'

/** OpenAI's last event. */
export const closingLine = '[DONE]'

/** Takes server-sent events in pieces, and gives their data: parsed, or as text if it is not JSON. */
export interface EventReader {
  read(piece: string): unknown[]
  end(): unknown[]
}

export function createEventReader(): EventReader {
  const chunks: unknown[] = []
  let unfinishedLine = ''

  const parser = createParser({
    onEvent({ event, data }) {
      const chunk = jsonOrText(data.trim())
      const isBareError = event === 'error' && !(isObject(chunk) && chunk.error)
      if (chunk !== '') chunks.push(isBareError ? { error: chunk } : chunk)
    },
  })

  function feed(lines: string): unknown[] {
    // Older builds of llama.cpp report a failure in a field of their own, which parsers skip.
    parser.feed(lines.replace(/(^|[\r\n])error:/g, '$1event: error\ndata:'))
    return chunks.splice(0)
  }

  return {
    read(piece) {
      const cut = Math.max(piece.lastIndexOf('\n'), piece.lastIndexOf('\r')) + 1
      const lines = cut > 0 ? unfinishedLine + piece.slice(0, cut) : ''
      unfinishedLine = cut > 0 ? piece.slice(cut) : unfinishedLine + piece
      return feed(lines)
    },
    // Some servers leave out the last blank line. An event that was cut short does not parse.
    end: () =>
      feed(`${unfinishedLine}\n\n\n`).filter((chunk) => isObject(chunk) || chunk === closingLine),
  }
}
