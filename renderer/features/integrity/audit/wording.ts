import type { AuditEntry, GovernedKind } from '../../../../main/contract/index.ts'

export const kindTitles: Record<GovernedKind, string> = {
  reply: 'Reply',
  note: 'Note',
  tool: 'Tool call',
  decision: 'Decision',
}

export const decisionTitles = {
  allowed: 'Let through',
  edited: 'Edited',
  refused: 'Refused',
}

const typeTitles: Record<AuditEntry['type'], string> = {
  ruling: 'Action',
  decision: 'Answered',
  false_alarm: 'Marked as a false alarm',
  false_alarm_undone: 'False alarm undone',
  policy: 'Policy changed',
  erasure: 'Words erased',
}

/** It says what it can of an entry whose words are erased. */
export function titleOf({ erased, summary, kind, type, decision, tried }: AuditEntry): string {
  if (type === 'decision' && decision) return `${decisionTitles[decision]}, after being held back`
  const title = erased ? (kind ? `${kindTitles[kind]} (words erased)` : typeTitles[type]) : summary
  if (tried.includes('reground')) return `${title}, after a re-ground`
  return tried.includes('repair') ? `${title}, after a repair` : title
}

export function firstReasonOf({ findings, doubts, notRun }: AuditEntry): string | undefined {
  return [...findings, ...doubts, ...notRun.filter(({ why }) => why !== 'absent')][0]?.reason
}
