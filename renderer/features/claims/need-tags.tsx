import type { ReactNode } from 'react'
import { Tag } from '../../ui/marks.tsx'
import { describeNeed, type ListedSubject, needsOf } from './attention.ts'

const tones = {
  refuted: 'failure',
  waiting: 'attention',
  unverified: 'plain',
  unreadable: 'attention',
} as const

export function NeedTags({ subject }: { subject: ListedSubject }): ReactNode {
  return needsOf([subject]).map((need) => (
    <Tag key={need.kind} tone={tones[need.kind]}>
      {need.kind === 'unreadable' ? 'Could not be read' : describeNeed(need)}
    </Tag>
  ))
}
