import { ArrowUpRight, ClipboardCheck } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openSubject, usePlace } from '../../shell/navigation.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Chevron } from '../../ui/fold.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'
import { keyOfSubject, type ListedSubject, urgentFirst } from './attention.ts'
import { NeedTags } from './need-tags.tsx'
import { SubjectClaims } from './subject-claims.tsx'
import { useRereadOften } from './use-claims.ts'
import { kindWords } from './wording.ts'

/** Every subject that has claims. The one that needs attention most starts open. */
export function ClaimsOverview(): ReactNode {
  const overview = useAnswer('claims.overview', {})
  const hasProjects = overview.data?.subjects.some(({ kind }) => kind === 'project') === true
  useRereadOften('claims.overview', hasProjects)

  return (
    <Loaded query={overview}>
      {({ subjects }) =>
        subjects.length === 0 ? (
          <NoClaims />
        ) : (
          <ul className="claims-overview divided">
            {urgentFirst(subjects).map((subject, index) => (
              <SubjectLine key={keyOfSubject(subject)} subject={subject} startsOpen={index === 0} />
            ))}
          </ul>
        )
      }
    </Loaded>
  )
}

function NoClaims(): ReactNode {
  const isAtWork = usePlace((place) => place.screen === 'work')
  const start = !isAtWork && <Button onClick={() => openSubject(null)}>Go to Work</Button>

  return (
    <Empty icon={ClipboardCheck} title="No claims yet" action={start}>
      A claim says what a workflow, a step or a project should do, and how to check it. Open one of
      those to add its first.
    </Empty>
  )
}

function SubjectLine(props: { subject: ListedSubject; startsOpen: boolean }): ReactNode {
  const { subject, startsOpen } = props
  const { kind, name, claims, problem } = subject
  const [open, setOpen] = useState(startsOpen)

  return (
    <li className="stack tight">
      <div className="row">
        <button
          type="button"
          className="subject-line row grow"
          aria-expanded={open}
          onClick={() => setOpen(!open)}
        >
          <Chevron />
          <strong className="truncate">{name}</strong>
          <span className="caption">
            {kindWords[kind]} · {counted(claims, 'claim')}
          </span>
        </button>
        <IconButton
          small
          icon={ArrowUpRight}
          label={`Open ${name}`}
          onClick={() => openSubject({ kind, name })}
        />
      </div>
      {open ? (
        <SubjectClaims subject={subject} />
      ) : (
        <p className="subject-needs row wrap">
          <NeedTags subject={subject} />
          {problem && <span className="hint">{problem}</span>}
        </p>
      )}
    </li>
  )
}
