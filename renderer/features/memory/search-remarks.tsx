import type { ReactNode } from 'react'
import type { RecallHit, SearchReport } from '../../../main/contract/index.ts'
import { Tag } from '../../ui/marks.tsx'
import { CauseAndRemedy, Notice } from '../../ui/notice.tsx'

/** Search by meaning costs more, so it waits for a longer pause in the typing. */
export const meaningPauseMs = 450

interface RemarksProps {
  report: SearchReport
  /** Given once meaning has been asked for too. */
  onSetUp?: () => void
}

/** What a search left out, so that a short list is never taken for all that there is. */
export function SearchRemarks({ report, onSetUp }: RemarksProps): ReactNode {
  const { mode, notices, unavailable } = report
  const offersSetUp = mode === 'keyword' && onSetUp !== undefined

  return (
    <>
      {unavailable.map(({ vault, error }) => (
        <Notice key={vault} tone="attention">
          <strong>{vault} was not searched.</strong>
          <CauseAndRemedy failure={error} />
        </Notice>
      ))}
      {(notices.length > 0 || offersSetUp) && (
        <p className="list-remark" role="status">
          {notices.join(' ')}{' '}
          {offersSetUp && (
            // The palette would take Enter for its chosen line.
            <button
              type="button"
              className="link"
              onClick={onSetUp}
              onKeyDown={(event) => event.key === 'Enter' && event.stopPropagation()}
            >
              Recall settings
            </button>
          )}
        </p>
      )}
    </>
  )
}

/** Says why something was found that holds none of the words. */
export function MatchTag({ matched }: Pick<RecallHit, 'matched'>): ReactNode {
  return matched !== 'words' && <Tag>by {matched}</Tag>
}
