import { Ban, Gavel, type LucideIcon, Pin, ShieldCheck } from 'lucide-react'
import type { EntryKind, GovernedScope } from '../../../../main/contract/index.ts'

interface KindWords {
  icon: LucideIcon
  title: string
  /** The label of its text in a form. */
  asks: string
  example: string
}

export const kindWords: Record<EntryKind, KindWords> = {
  fact: {
    icon: Pin,
    title: 'Fact',
    asks: 'What is true',
    example: 'Robin is allergic to walnuts.',
  },
  decision: {
    icon: Gavel,
    title: 'Decision',
    asks: 'What was decided',
    example: 'We go to Lisbon by train.',
  },
  rejection: {
    icon: Ban,
    title: 'Rejected idea',
    asks: 'The idea',
    example: 'Getting a second car',
  },
  invariant: { icon: ShieldCheck, title: 'Rule', asks: 'The rule', example: '' },
}

export const kindOptions = (Object.keys(kindWords) as EntryKind[]).map((value) => ({
  value,
  title: kindWords[value].title,
}))

export function nounOf(kind: EntryKind): string {
  return kindWords[kind].title.toLowerCase()
}

export function scopeTitle(scope: GovernedScope): string {
  if (scope.kind === 'household') return 'The whole household'
  return scope.kind === 'agent' ? scope.name : `Project ${scope.name}`
}
