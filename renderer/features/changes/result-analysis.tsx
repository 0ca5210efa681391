import { type ReactNode, useState } from 'react'
import type {
  ChangedFile,
  ChangeResult,
  Reported,
  ResultAnalysis,
} from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Diff } from '../../ui/diff.tsx'
import { Chevron, Fold, Verbatim } from '../../ui/fold.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'
import { withCode } from '../claims/evidence-view.tsx'
import { LedgerView } from '../claims/ledger-view.tsx'
import { Findings } from '../integrity/findings.tsx'

/** With more files, each opens on a click. */
const openAtOnce = 12

const standings: Record<Reported['standing'], ReactNode> = {
  agrees: <Tag>In the diff</Tag>,
  contradicted: <Tag tone="failure">Contradicted</Tag>,
  unchecked: <Tag tone="attention">Only asserted</Tag>,
}

/** The diff beside what was said, checked and found. */
export function Analysis({ id, result }: { id: string; result: ChangeResult }): ReactNode {
  const { analysis, report } = result
  return (
    <div className="analysis">
      <div className="stack">
        {analysis && <Judgements analysis={analysis} />}
        {report !== '' && (
          <Fold title="The report, as it was given">
            <Verbatim value={report} />
          </Fold>
        )}
      </div>
      <Files id={id} result={result} />
    </div>
  )
}

function Judgements({ analysis }: { analysis: ResultAnalysis }): ReactNode {
  const { ledger, unclaimed, reported, remarks, gate } = analysis
  return (
    <>
      <Section title="Claims" hint="On this result’s files.">
        {ledger ? (
          <LedgerView ledger={ledger} />
        ) : (
          <Notice tone="attention">Claims are switched off, so no check ran.</Notice>
        )}
        {unclaimed.map((text) => (
          <p key={text} className="hint">
            Not checked: {text}
          </p>
        ))}
      </Section>
      <Section title="What it says it did">
        {reported.length === 0 && <p className="hint">It says nothing of files or checks.</p>}
        <ul className="divided">
          {reported.map(({ says, standing, seen }, at) => (
            <li key={at}>
              <div className="row top">
                <q className="grow">{withCode(says)}</q>
                {standings[standing]}
              </div>
              <p className="hint">{seen}</p>
            </li>
          ))}
        </ul>
        {remarks.map(({ kind, text, paths }) => (
          <p key={kind} className="hint">
            {text}
            {paths && `: ${paths.slice(0, 20).join(', ')}`}
            {paths && paths.length > 20 && `, and ${paths.length - 20} more`}
          </p>
        ))}
      </Section>
      <Section title="The gate">
        {gate.findings.length + gate.doubts.length === 0 && (
          <p className="hint">It found nothing.</p>
        )}
        <Findings {...gate} />
      </Section>
    </>
  )
}

function Files({
  id,
  result: { number, files, analysis },
}: {
  id: string
  result: ChangeResult
}): ReactNode {
  const diff = useAnswer('changes.diff', { id, number }, { once: true })
  const outside = new Set(analysis?.remarks.find(({ kind }) => kind === 'outside_plan')?.paths)

  return (
    <Section title="The real diff" hint={`${counted(files.length, 'file')} changed.`}>
      <Loaded query={diff}>
        {(read) =>
          files.map((file, at) => (
            <FileDiff
              key={file.path}
              file={file}
              hunks={read.files[at]?.hunks ?? ''}
              isOutside={outside.has(file.path)}
              startsOpen={files.length <= openAtOnce}
            />
          ))
        }
      </Loaded>
    </Section>
  )
}

function FileDiff(props: {
  file: ChangedFile
  hunks: string
  isOutside: boolean
  startsOpen: boolean
}): ReactNode {
  const { file, hunks, isOutside, startsOpen } = props
  const { path, how, lines, remark } = file
  const [open, setOpen] = useState(startsOpen)

  return (
    <div className="stack tight">
      <button
        type="button"
        className="row wrap file-heading"
        aria-expanded={open}
        onClick={() => setOpen(!open)}
      >
        <Chevron />
        <code className="grow">{path}</code>
        {isOutside && <Tag tone="attention">Outside the plan</Tag>}
        {how !== 'changed' && <Tag>{how}</Tag>}
        {remark && <Tag>{remark}</Tag>}
        {lines && (
          <span className="diff-size">
            +{lines.added} −{lines.removed}
          </span>
        )}
      </button>
      {open &&
        (hunks ? (
          <Diff diff={hunks} />
        ) : (
          <p className="hint">
            {lines ? 'No line changed.' : 'It is not text, so it cannot be shown.'}
          </p>
        ))}
    </div>
  )
}
