import type { ReactNode } from 'react'
import type { Agent } from '../../../../main/contract/index.ts'
import { FalseAlarms } from './false-alarms.tsx'
import './gate.css'
import { Policies } from './policies.tsx'
import { TryAText } from './try-a-text.tsx'

export function GateTab({ agent }: { agent: Agent }): ReactNode {
  return (
    <>
      <Policies />
      <TryAText first={agent.name} />
      <FalseAlarms />
    </>
  )
}
