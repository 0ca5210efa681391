import { plural } from '../../../base/text.ts'
import {
  type ChangeResult,
  describeFailure,
  type ProjectChange,
  stageTitles,
} from '../../../contract/index.ts'
import { ledgerLines } from '../ledger-lines.ts'

const decided = { accept: 'accepted', request_changes: 'changes asked for', reject: 'rejected' }

export const short = (revision: string | null): string => revision?.slice(0, 8) ?? ''

export function standingOf(change: ProjectChange): string {
  const { id, title, project, step, stages, packets, results, worktree, delivery } = change
  const hasEnded = step === 'accepted' || step === 'rejected'
  return [
    `${id}  ${title} (${project}): ${hasEnded ? step : `waits for its ${step}`}`,
    ...stages.map((it) =>
      `  ${stageTitles[it.stage]}: ${it.state} ${short(it.revision)}`.trimEnd(),
    ),
    ...packets.flatMap(({ number, tokens, budget, leftOut }) => [
      `  Packet ${number}: about ${tokens.toLocaleString('en')} of ${plural(budget, 'token')}`,
      ...leftOut.map((name) => `    Did not fit: ${name}`),
    ]),
    ...results.map(
      ({ number, state, review }) =>
        `  Result ${number}: ${review ? decided[review.decision] : state}`,
    ),
    ...(worktree ? [`  Worktree: ${worktree}`] : []),
    ...(delivery ? [`  Committed to ${delivery.branch} as ${short(delivery.commit)}`] : []),
    ...(delivery?.pushes.map(({ address }) => `  Pushed to ${address}`) ?? []),
    ...nextLines(change),
  ].join('\n')
}

function nextLines(change: ProjectChange): string[] {
  const { id, step, stages, terms, results, worktree, delivery } = change
  const next = (verb: string, rest = '') => `Next: croft changes ${verb} ${id} ${rest}`.trimEnd()
  const or = (verb: string, rest: string) => next(verb, rest).replace('Next:', '  or:')

  const waiting = stages.find(({ stage }) => stage === step)
  if (waiting) {
    const { stage, state, revision } = waiting
    const writing = [next('draft', stage), or('write', `${stage} --file PATH`)]
    if (state === 'empty') return writing
    const approval = next('approve', `${stage} ${short(revision)}`)
    if (stage !== 'plan') return [approval]
    return terms.problem ? [terms.problem, ...writing] : [...claimLines(terms), approval]
  }

  if (step === 'packet') return [next('pack')]
  if (step === 'result') {
    return worktree
      ? [next('submit'), or('launch', 'CLIENT')]
      : [
          next('launch', 'CLIENT'),
          or('packet', '(to copy, and then submit its answer with --file)'),
        ]
  }
  if (step === 'review')
    return [next('result'), or('accept|revise|reject', `${results.length} [FEEDBACK]`)]
  if (step === 'rejected' || delivery?.pushes.length) return []
  return [delivery ? next('push', 'REMOTE') : next('commit')]
}

/** The commands run as the person's own checks, so they are shown before the approval. */
function claimLines({ criteria }: ProjectChange['terms']): string[] {
  return [
    'Approving makes these claims:',
    ...criteria.map(
      ({ text, command }) => `  ${text} (${command ? `runs: ${command}` : 'you judge it'})`,
    ),
  ]
}

export function analysisOf(result: ChangeResult): string {
  const { number, packet, source, state, error, files, analysis, proposals, councilId } = result
  const sections: [string, string[] | undefined][] = [
    ['Files', files.map(({ how, path }) => `${how} ${path}`)],
    [
      'It says (asserted)',
      analysis?.reported.map((it) => `${it.standing}: ${it.says} | ${it.seen}`),
    ],
    ['Claims', analysis?.ledger ? ledgerLines(analysis.ledger) : undefined],
    [
      'Remarks',
      analysis?.remarks.map(({ text, paths }) => (paths ? `${text}: ${paths.join(', ')}` : text)),
    ],
    ['The gate doubts', analysis?.gate.doubts.map(({ reason }) => reason)],
    ['The gate could not check', analysis?.gate.notRun.map(({ reason }) => reason)],
    ['Against accepting it', result.reservations],
    [
      'Memory proposals',
      proposals.map((it, at) => `${at + 1}. ${it.kind}, ${it.state}: ${it.text}`),
    ],
    ['Council', councilId ? [`croft councils show ${councilId}`] : undefined],
  ]
  return [
    `Result ${number}, for packet ${packet}, from the ${source}: ${state}`,
    ...(error ? [describeFailure(error)] : []),
    ...sections.flatMap(([title, lines = []]) =>
      lines.length > 0 ? [title, ...lines.map((line) => `  ${line}`)] : [],
    ),
  ].join('\n')
}
