import type { ReactNode } from 'react'
import {
  describeImport,
  type ImportReport,
  type ImportSkip,
  type ImportSummary,
  isUnderWay,
} from '../../../main/contract/index.ts'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Meter } from '../../ui/meter.tsx'
import { CauseAndRemedy, Notice } from '../../ui/notice.tsx'
import './imports.css'

export function ImportStatus({ summary }: { summary: ImportSummary }): ReactNode {
  return (
    <>
      <p className="soft">{describeImport(summary)}</p>
      {isUnderWay(summary) && <Meter label="Progress" share={summary.progress} />}
      {summary.error && (
        <Notice tone="failure">
          <CauseAndRemedy failure={summary.error} />
        </Notice>
      )}
    </>
  )
}

interface ReasonsProps {
  named: ImportSkip[]
  /** Where the names are only the first of their kind. */
  totals?: ImportReport['skippedByReason']
}

/** A line for each reason, which opens on the names. */
export function Reasons({ named, totals }: ReasonsProps): ReactNode {
  const names = Map.groupBy(named, ({ why }) => why)
  const reasons = totals ?? Array.from(names, ([why, skips]) => ({ why, count: skips.length }))
  const linesOf = (why: string) =>
    names
      .get(why)
      ?.map(({ what }) => what)
      .join('\n')

  return (
    <div className="import-reasons">
      {reasons.map(({ why, count }) => (
        <Fold key={why} title={`${why} (${count.toLocaleString('en')})`}>
          <Verbatim value={linesOf(why) ?? 'The names were dropped when a note was erased.'} />
        </Fold>
      ))}
    </div>
  )
}
