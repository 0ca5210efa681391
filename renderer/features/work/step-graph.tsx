import {
  Bot,
  Clock,
  Globe,
  type LucideIcon,
  Puzzle,
  Repeat,
  Rows3,
  ScrollText,
  Sparkles,
  Split,
  SquareTerminal,
  Workflow,
} from 'lucide-react'
import { type CSSProperties, type ReactNode, useMemo, useState } from 'react'
import type { OutlinedStep } from '../../../main/contract/index.ts'
import { edgesOf } from './graph-layout.ts'
import './step-graph.css'

const builtInIcons = new Map<string, LucideIcon>([
  ['if', Split],
  ['loop', Repeat],
  ['foreach', Rows3],
  ['subflow', Workflow],
  ['exec', SquareTerminal],
  ['llm', Sparkles],
  ['agent', Bot],
  ['http', Globe],
  ['log', ScrollText],
  ['wait', Clock],
])

const branchTitles: Record<string, string> = {
  then: 'Then',
  else: 'Otherwise',
  steps: 'Each time',
  onError: 'If it fails',
}

export function isCustom(type: string): boolean {
  return !builtInIcons.has(type)
}

interface StepListProps {
  label: string
  steps: OutlinedStep[]
  /** Draws one step: its `StepNode`, and then its branches. */
  children: (step: OutlinedStep) => ReactNode
}

/** Steps run from the top down. To a screen reader the graph is an ordered list. */
export function StepList({ label, steps, children }: StepListProps): ReactNode {
  const edges = useMemo(() => edgesOf(steps), [steps])
  const lanes = edges.reduce((most, { lane }) => Math.max(most, lane + 1), 0)

  return (
    <ol className="step-list" aria-label={label} style={{ '--lanes': lanes } as CSSProperties}>
      {steps.map((step, row) => (
        <li key={step.id} className="step-place" style={{ gridRow: row + 1 }}>
          {children(step)}
        </li>
      ))}
      {edges.map(({ from, to, lane }, index) => (
        <li
          key={index}
          aria-hidden
          className="step-edge"
          style={{ gridRow: `${from + 1} / ${to + 1}`, '--lane': lane } as CSSProperties}
        />
      ))}
    </ol>
  )
}

interface StepNodeProps {
  step: OutlinedStep
  /** In a run: how far it has come, as a word for its colour and as a mark. */
  state?: string
  mark?: ReactNode
  startsOpen?: boolean
  /** What a press does, for a step with nothing to open. */
  onPress?: () => void
  children?: ReactNode
}

export function StepNode(props: StepNodeProps): ReactNode {
  const { step, state, mark, startsOpen = false, onPress, children } = props
  const [chosen, setChosen] = useState<boolean>()
  const open = chosen ?? startsOpen
  const icon = { Icon: builtInIcons.get(step.type) ?? Puzzle }

  return (
    <div className="step-node" data-state={state}>
      <button
        type="button"
        aria-expanded={onPress ? undefined : open}
        onClick={onPress ?? (() => setChosen(!open))}
      >
        <span className="row">
          <icon.Icon />
          <strong className="truncate">{step.id}</strong>
          <span className="hint grow truncate">{step.type !== step.id && step.type}</span>
          {mark}
        </span>
        {step.summary && <code className="soft truncate">{step.summary}</code>}
        {step.depends.length > 0 && (
          <span className="hint truncate">After {step.depends.join(', ')}</span>
        )}
        {step.when && <span className="hint truncate">Only when {step.when}</span>}
      </button>
      {open && <div className="step-details stack tight">{children}</div>}
    </div>
  )
}

interface BranchesProps {
  step: OutlinedStep
  children: (branch: OutlinedStep['branches'][number], label: string) => ReactNode
}

export function Branches({ step, children }: BranchesProps): ReactNode {
  if (step.branches.length === 0) return null

  return (
    <div className="step-branches">
      {step.branches.map((branch) => {
        const title = branchTitles[branch.label] ?? branch.label
        return (
          <div key={branch.label} className="step-branch stack tight">
            <p className="caption">{title}</p>
            {children(branch, `${step.id}: ${title}`)}
          </div>
        )
      })}
    </div>
  )
}
