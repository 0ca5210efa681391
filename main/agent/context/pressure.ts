import { pressureWarnings } from '../../contract/index.ts'

/** The tool with which an agent makes room. Under pressure it is offered whatever else gives way. */
export const roomTool = 'compact'

const urges = [
  'It is filling up.',
  'Little room is left.',
  'Older messages are being left out, or soon will be.',
]

export function pressureOf(tokens: number, window: number | null): number | undefined {
  return window === null ? undefined : Number(Math.min(1, tokens / window).toFixed(3))
}

/** It names the mark that was passed and not the figure, so that rounds can share a cached prefix. */
export function warningOn(pressure: number | undefined, hasTool: boolean): string | undefined {
  const level = pressureWarnings.findLastIndex((mark) => (pressure ?? 0) >= mark)
  const mark = pressureWarnings[level]
  if (mark === undefined) return undefined

  const advice = hasTool ? ` Save to memory what matters, then make room with ${roomTool}.` : ''
  return `Context pressure warning: this conversation takes at least ${mark * 100}% of the window. ${urges[level]}${advice}`
}
