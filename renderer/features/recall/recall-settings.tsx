import type { ReactNode } from 'react'
import { IndexState } from './index-state.tsx'
import { RecallModels } from './recall-models.tsx'
import { ServerChoice } from './server-choice.tsx'

export function RecallSettings(): ReactNode {
  return (
    <>
      <IndexState />
      <RecallModels />
      <ServerChoice />
    </>
  )
}
