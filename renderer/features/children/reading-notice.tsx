import { Eye } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { ErrorNotice } from '../../ui/notice.tsx'
import './children.css'

/** Stands where a child chats, for as long as adults can read it. Others see nothing. */
export function ReadingNotice(): ReactNode {
  const own = useAnswer('children.ownRules', {})
  if (own.isLoadingError) return <ErrorNotice error={own.error} onRetry={own.refetch} />
  if (!own.data?.rules?.adultsRead) return null

  return (
    <p className="reading-notice row hint" role="status">
      <Eye /> The adults in your household can read what you say here.
    </p>
  )
}
