import {
  CroftError,
  describeFailure,
  type ErrorCode,
  type Failure,
  type Ruling,
} from '../../contract/index.ts'
import type { ActionOutput } from './action.ts'
import { reasonsOf } from './rulings.ts'

export type Outcome = Ending & {
  /** What the gate said, unless it simply passed. A turn acts on `reground` and `abandon`. */
  ruling?: Ruling
  /** The gate's word to the model on an action that went on: a warning, or what it mended. */
  remark?: string
}

type Ending =
  | { status: 'ok'; summary: string; output: ActionOutput }
  | {
      status: 'failed' | 'refused' | 'interrupted'
      summary: string
      error: Failure
      printed?: string
    }

/** Someone or something said no, as against something going wrong. */
const refusals = new Set<ErrorCode>([
  'fenced',
  'forbidden',
  'denied',
  'read_only',
  'outside_hours',
  'held_back',
])

export function failed(summary: string, error: CroftError): Outcome {
  const status = refusals.has(error.code) ? 'refused' : 'failed'
  return {
    status: error.code === 'interrupted' ? 'interrupted' : status,
    summary,
    error: error.toJSON(),
  }
}

export function finished(summary: string, output: ActionOutput): Outcome {
  if (!output.failure) return { status: 'ok', summary, output }
  return { status: 'failed', summary, error: output.failure.toJSON(), printed: output.text }
}

/** What a model is told. */
export function textOf(outcome: Outcome): string {
  const remark = outcome.remark && `[${outcome.remark}]`
  if (outcome.status === 'ok') return [outcome.output.text, remark].filter(Boolean).join('\n')

  const { error, printed } = outcome
  const said = [`Error (${error.code}): ${describeFailure(error)}`, printed, remark]
  return said.filter(Boolean).join('\n')
}

export function neverRan(summary: string): Outcome {
  return failed(summary, new CroftError('interrupted', 'This call did not finish: it never ran.'))
}

export function cutOff(summary: string): Outcome {
  const error = new CroftError(
    'interrupted',
    'This call did not finish, and its outcome is unknown.',
    {
      remedy: 'Check what it did before trying it again.',
    },
  )
  return failed(summary, error)
}

export function denied(
  summary: string,
  person: string,
  note: string | null,
  ruling?: Ruling,
): Outcome {
  const message = note ? `${person} denied this, saying: ${note}` : `${person} denied this.`
  if (ruling?.verdict !== 'escalate') return failed(summary, new CroftError('denied', message))

  const error = new CroftError('denied', `This was held back. ${reasonsOf(ruling)} ${message}`)
  return { ...failed(summary, error), ruling }
}
