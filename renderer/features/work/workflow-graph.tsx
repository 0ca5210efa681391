import type { ReactNode } from 'react'
import type { OutlinedStep, Subject } from '../../../main/contract/index.ts'
import { openSubject } from '../../shell/navigation.ts'
import { Verbatim } from '../../ui/fold.tsx'
import { kinds } from './definitions.ts'
import { excerptAt } from './graph-layout.ts'
import { Branches, isCustom, StepList, StepNode } from './step-graph.tsx'

interface WorkflowGraphProps {
  label?: string
  steps: OutlinedStep[]
  yaml: string
  /** Beside an editor, a press on a step goes to its line instead of opening it. */
  onLine?: (line: number) => void
}

export function WorkflowGraph({
  label = 'Steps',
  steps,
  yaml,
  onLine,
}: WorkflowGraphProps): ReactNode {
  return (
    <StepList label={label} steps={steps}>
      {(step) => (
        <>
          <StepNode step={step} onPress={onLine && (() => onLine(step.line))}>
            <StepText step={step} yaml={yaml} />
          </StepNode>
          <Branches step={step}>
            {(branch, title) => (
              <WorkflowGraph label={title} steps={branch.steps} yaml={yaml} onLine={onLine} />
            )}
          </Branches>
        </>
      )}
    </StepList>
  )
}

function StepText({ step, yaml }: { step: OutlinedStep; yaml: string }): ReactNode {
  return (
    <>
      <Verbatim value={excerptAt(yaml, step.line)} />
      {isCustom(step.type) && <DefinitionLink kind="step" name={step.type} />}
      {step.workflow !== undefined && <DefinitionLink kind="workflow" name={step.workflow} />}
    </>
  )
}

export function DefinitionLink({ kind, name }: Subject & { kind: keyof typeof kinds }): ReactNode {
  return (
    <p>
      <button type="button" className="link" onClick={() => openSubject({ kind, name })}>
        Open the {kinds[kind].noun} {name}
      </button>
    </p>
  )
}
