import type { ReactNode } from 'react'
import type { Agent } from '../../../main/contract/index.ts'

export function AgentStanding(_props: { agent: Agent }): ReactNode {
  return null
}
