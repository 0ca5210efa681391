import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openSettings, showOverlay } from '../../shell/navigation.ts'

/** Over the page that will show its progress. */
export function beginImport(): void {
  openSettings('transfer')
  showOverlay('import')
}

/** A quiet line for an adult who has hardly begun, and has imported nothing. */
export function ImportOffer(): ReactNode {
  const imports = useAnswer('imports.list', {}).data?.imports
  const begun = useAnswer('conversations.list', { limit: 5 }).data
  if (imports?.length !== 0 || !begun || begun.next !== undefined) return null

  return (
    <div className="hint">
      Coming from ChatGPT, Claude or Obsidian?{' '}
      <button type="button" className="link" onClick={beginImport}>
        Bring your history
      </button>
    </div>
  )
}
