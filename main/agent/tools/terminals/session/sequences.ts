/** The start of a control sequence or string, with its end still to come. */
// eslint-disable-next-line no-control-regex -- these are what it is about
const unfinishedEnd = /\x1b(\[[0-?]*[ -/]*|[\]P^_X][^\x07\x18\x1a\x1b]*\x1b?|[ -/]*)$/
const longestHeld = 4096

/**
 * Parts output into what is whole and a sequence that a read has cut in two. A viewer that joined
 * between the halves would print the second as text.
 */
export function splitUnfinished(output: string): [whole: string, rest: string] {
  const rest = unfinishedEnd.exec(output.slice(-longestHeld))?.[0] ?? ''
  return [output.slice(0, output.length - rest.length), rest]
}
