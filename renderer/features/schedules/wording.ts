import type { Schedule } from '../../../main/contract/index.ts'

const dayMs = 86_400_000
const midnightOf = (date: Date) => new Date(date).setHours(0, 0, 0, 0)

/** "Today 5:00 PM", "Friday 9:00 AM" within the week, and further off the date. */
export function coming(at: string): string {
  const [date, now] = [new Date(at), new Date()]
  const days = Math.round((midnightOf(date) - midnightOf(now)) / dayMs)
  const time = date.toLocaleTimeString(undefined, { hour: 'numeric', minute: '2-digit' })
  if (days === 0 || days === 1) return `${days === 0 ? 'Today' : 'Tomorrow'} ${time}`
  if (days > 1 && days < 7)
    return `${date.toLocaleDateString(undefined, { weekday: 'long' })} ${time}`

  const year = date.getFullYear() === now.getFullYear() ? undefined : 'numeric'
  const day = { weekday: 'short', month: 'short', day: 'numeric', year } as const
  return `${date.toLocaleDateString(undefined, day)}, ${time}`
}

export function whoOf({ kind, agent, to, from, isAgentMade }: Schedule): string {
  if (from) return `Reminder from ${from}`
  if (kind === 'prompt') return `${agent} does this${isAgentMade ? ', and set it up' : ''}`
  return `Reminder${to ? ` for ${to}` : ''}${isAgentMade ? `, set up by ${agent}` : ''}`
}
