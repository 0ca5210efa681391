import type { Attention, ClaimStanding, Output, Subject } from '../../../main/contract/index.ts'

export type ListedSubject = Output<'claims.overview'>['subjects'][number]

export interface Need {
  kind: keyof Attention | 'unreadable'
  count: number
}

const words = {
  refuted: 'refuted',
  waiting: 'waiting for you',
  unverified: 'unverified',
  unreadable: 'could not be read',
}

const byUrgency: Need['kind'][] = ['refuted', 'waiting', 'unverified', 'unreadable']

/** What some subjects need of their person, the most urgent first. */
export function needsOf(subjects: ListedSubject[]): Need[] {
  const countIn = ({ attention }: ListedSubject, kind: Need['kind']) =>
    kind === 'unreadable' ? Number(attention === null) : (attention?.[kind] ?? 0)

  return byUrgency
    .map((kind) => ({ kind, count: subjects.reduce((sum, it) => sum + countIn(it, kind), 0) }))
    .filter(({ count }) => count > 0)
}

export function describeNeed({ kind, count }: Need): string {
  return `${count.toLocaleString('en')} ${words[kind]}`
}

export function urgentFirst(subjects: ListedSubject[]): ListedSubject[] {
  function rankOf(subject: ListedSubject): number {
    const [need] = needsOf([subject])
    return need ? byUrgency.indexOf(need.kind) : byUrgency.length
  }
  return subjects.toSorted((one, other) => rankOf(one) - rankOf(other))
}

/** The rest stay in the order written. */
export function refutedFirst<Claim extends ClaimStanding>(claims: Claim[]): Claim[] {
  const rankOf = ({ status }: Claim) => Number(status !== 'refuted')
  return claims.toSorted((one, other) => rankOf(one) - rankOf(other))
}

export function keyOfSubject({ kind, name }: Subject): string {
  return `${kind} ${name}`
}
