import { ChevronLeft, ChevronRight } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  describeDollars,
  describeVersion,
  type OutlinedStep,
  type Version,
} from '../../../main/contract/index.ts'
import { hasCode } from '../../client/failures.ts'
import { useAnswer } from '../../client/queries.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Fold } from '../../ui/fold.tsx'
import { Meter } from '../../ui/meter.tsx'
import { CauseAndRemedy, ErrorNotice } from '../../ui/notice.tsx'
import { Loading } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'
import { Findings } from '../integrity/findings.tsx'
import { isRecord } from './run-fields.ts'
import {
  describeDuration,
  outlineInLog,
  type Progress,
  stateAt,
  stemOf,
  type StepRecord,
} from './run-progress.ts'
import { StateMark } from './state-mark.tsx'
import { Branches, isCustom, StepList, StepNode } from './step-graph.tsx'
import { ValueView } from './value-view.tsx'
import { DefinitionLink } from './workflow-graph.tsx'

/** A place in a run. */
interface Within {
  progress: Progress
  isGoing: boolean
  /** What the paths of the steps here begin with. */
  prefix: string
}

interface RunGraphProps {
  within: Within
  /** Without one, as for a check, the steps are those that the log names. */
  workflow?: { name: string; version: Version }
}

/** The steps of the very version that ran. */
export function RunGraph({ within, workflow }: RunGraphProps): ReactNode {
  const version = workflow?.version.number ?? undefined
  const read = useAnswer(
    'workflows.read',
    { name: workflow?.name ?? '', version },
    { enabled: version !== undefined },
  )
  if (read.isLoading) return <Loading />

  const steps = read.data?.steps ?? outlineInLog(within.progress, within.prefix)
  const isPutAway = hasCode(read.error, 'not_found')
  return (
    <>
      {!isPutAway && <ErrorNotice error={read.error} onRetry={read.refetch} />}
      {steps.length === 0 && <p className="hint">No step has begun.</p>}
      <RunSteps
        label={within.prefix ? `Steps of ${workflow?.name ?? ''}` : 'Steps'}
        steps={steps}
        within={within}
      />
    </>
  )
}

function RunSteps(props: { label: string; steps: OutlinedStep[]; within: Within }): ReactNode {
  return (
    <StepList label={props.label} steps={props.steps}>
      {(step) => <RunStep step={step} within={props.within} />}
    </StepList>
  )
}

function RunStep({ step, within }: { step: OutlinedStep; within: Within }): ReactNode {
  const path = within.prefix + step.id
  const record = within.progress.steps.get(path)
  const state = stateAt(within.progress, path, within.isGoing)
  const inside = { ...within, prefix: `${stemOf(within.progress, path)}/` }
  const handling = { ...within, prefix: `${path}[onError]/` }
  const { workflow, version } = record?.start ?? {}

  // A failure opens where it happened: not in each step around that, nor where a handler takes it.
  const holdsSteps = step.type === 'subflow' || step.branches.length > 0
  const mark = (
    <>
      {version && <span className="time">{describeVersion(version)}</span>}
      <StateMark state={state} />
    </>
  )

  return (
    <>
      <StepNode
        step={step}
        state={state}
        mark={mark}
        startsOpen={state === 'failed' && !holdsSteps}
      >
        {record ? (
          <StepOutcome record={record} />
        ) : (
          <p className="hint">The run has not come to this step.</p>
        )}
        {isCustom(step.type) && <DefinitionLink kind="step" name={step.type} />}
        {workflow !== undefined && <DefinitionLink kind="workflow" name={workflow} />}
      </StepNode>
      {workflow !== undefined && version && (
        <div className="step-branches">
          <Fold title={`Steps of ${workflow} ${describeVersion(version)}`}>
            <RunGraph within={inside} workflow={{ name: workflow, version }} />
          </Fold>
        </div>
      )}
      <Branches step={step}>
        {({ label, steps }, title) =>
          label === 'steps' ? (
            <Rounds step={step} within={within}>
              {(prefix) => <RunSteps label={title} steps={steps} within={{ ...within, prefix }} />}
            </Rounds>
          ) : (
            <RunSteps
              label={title}
              steps={steps}
              within={label === 'onError' ? handling : inside}
            />
          )
        }
      </Branches>
    </>
  )
}

function StepOutcome({ record: { start, end, retries } }: { record: StepRecord }): ReactNode {
  const facts = [
    start && end && `Took ${describeDuration(start.at, end.at)}`,
    retries > 0 && `tried again ${counted(retries, 'time')}`,
    end?.replayed && 'replayed from a cassette',
    end?.cost === null ? 'cost unknown' : end?.cost && describeDollars(end.cost),
  ].filter(Boolean)

  return (
    <>
      {end?.type === 'step.skipped' && (
        <p className="hint">
          Its condition did not hold, or it depends on a step that was skipped.
        </p>
      )}
      {end?.error && (
        <div className="as-typed">
          <CauseAndRemedy failure={end.error} />
        </div>
      )}
      {end?.ruling && <Findings {...end.ruling} />}
      {start?.input !== undefined && <ValueView title="Input" value={start.input} />}
      {end?.output !== undefined && <ValueView title="Output" value={end.output} />}
      {(start?.shortened || end?.shortened) && (
        <p className="hint">This was too long to show, so only its beginning is here.</p>
      )}
      {facts.length > 0 && <p className="hint">{facts.join(' · ')}</p>}
    </>
  )
}

interface RoundsProps {
  step: OutlinedStep
  within: Within
  children: (prefix: string) => ReactNode
}

/** Draws one round at a time, so that ten thousand cost no more than one. It follows the newest until one is chosen. */
function Rounds({ step, within, children }: RoundsProps): ReactNode {
  const path = within.prefix + step.id
  const stem = stemOf(within.progress, path)
  const { begun = 0, failed = new Set<number>() } = within.progress.rounds.get(stem) ?? {}
  const [typed, setTyped] = useState<string>()
  if (begun === 0) return children(`${stem}[0]/`)

  const shown = Math.min(Math.max(Math.trunc(Number(typed ?? begun)), 1), begun)
  const choose = (number: number) => setTyped(String(Math.min(Math.max(number, 1), begun)))
  const nextFailed = () =>
    choose(([...failed].find((index) => index >= shown) ?? [...failed][0] ?? 0) + 1)

  const config = within.progress.steps.get(path)?.start?.input
  const total = isRecord(config) && Array.isArray(config.items) ? config.items.length : null
  const isRunning = stateAt(within.progress, path, within.isGoing) === 'running'
  const noun = step.type === 'foreach' ? 'item' : 'round'

  return (
    <>
      <div className="round-picker row wrap">
        <IconButton
          small
          icon={ChevronLeft}
          label={`Previous ${noun}`}
          onClick={() => choose(shown - 1)}
        />
        <input
          className="input"
          type="number"
          aria-label={`Which ${noun} of ${step.id}`}
          min={1}
          max={begun}
          value={typed ?? begun}
          onChange={(event) => setTyped(event.target.value)}
          onBlur={() => typed !== undefined && choose(shown)}
        />
        <IconButton
          small
          icon={ChevronRight}
          label={`Next ${noun}`}
          onClick={() => choose(shown + 1)}
        />
        <span className="soft">
          of {counted(total ?? begun, noun)}
          {total === null && isRunning && ' so far'}
        </span>
        {failed.size > 0 && (
          <Button small onClick={nextFailed}>
            Next failure ({failed.size.toLocaleString('en')})
          </Button>
        )}
        {isRunning && typed !== undefined && (
          <Button small onClick={() => setTyped(undefined)}>
            Follow
          </Button>
        )}
      </div>
      {isRunning && total !== null && (
        <Meter label={`Items of ${step.id} done`} share={(begun - 1) / total} />
      )}
      {children(`${stem}[${shown - 1}]/`)}
    </>
  )
}
