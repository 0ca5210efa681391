import { plural } from '../../base/text.ts'
import {
  type CheckOutcome,
  type ClaimStanding,
  claimStatus,
  describeFailure,
  describeVerdict,
  describeVersion,
  type Evidence,
  type Ledger,
  type SkipReason,
} from '../../contract/index.ts'
import { oneLine } from './terminal.ts'

const statusWidth = Math.max(...claimStatus.options.map((status) => status.length))
const underText = ' '.repeat(statusWidth + 4)

const skipCauses: Record<SkipReason, string> = {
  policy: 'its policy did not call for it',
  budget: 'the budget for checks is spent',
  cannot_run: 'it could not run',
  unknown_version: 'the version is not known',
  denied: 'it is not allowed',
  unapproved: 'it waits for your yes',
  not_executed: 'the run did not execute this',
  tree_changed: 'the files changed meanwhile',
}

/** Empty where nothing is claimed and nothing went wrong. */
export function ledgerLines({ state, error, subjects }: Ledger): string[] {
  const claimed = subjects.filter(({ claims }) => claims.length > 0)
  const lines = claimed.flatMap(({ kind, name, version, claims }) => [
    `The ${kind} "${oneLine(name)}" at ${describeVersion(version)}: ${tally(claims)}`,
    ...claims.flatMap((claim) =>
      claimLines(
        claim,
        claim.checks.map(({ summary, lastVerify }) => `check: ${summary}: ${outcome(lastVerify)}`),
      ),
    ),
  ])

  if (state === 'pending' && lines.length > 0) lines.push('The checks have not all finished.')
  if (state === 'failed') {
    lines.push(`Checking broke off. ${error ? oneLine(describeFailure(error)) : ''}`.trim())
  }
  return lines
}

/** A claim's status and text, and under them the given details, its evidence and its to-dos. */
export function claimLines(claim: ClaimStanding, details: string[]): string[] {
  const flags = [claim.assertedOnly && 'asserted only', claim.unverified && 'unverified']
  const flagged = flags.map((flag) => (flag ? ` [${flag}]` : '')).join('')
  const under = [
    ...details,
    ...(claim.latest ? [`latest: ${describeEvidence(claim.latest)}`] : []),
    ...claim.todos.map(
      ({ id, question }) => `to-do: ${question} (croft inbox answer ${id} supports|refutes)`,
    ),
  ]

  return [
    `  ${claim.status.padEnd(statusWidth)}  ${oneLine(claim.text)}${flagged}`,
    ...under.map((line) => underText + oneLine(line)),
  ]
}

export function describeEvidence(evidence: Evidence): string {
  return [describeVerdict(evidence), evidence.content].filter(Boolean).join(': ')
}

function outcome({ state, reason, detail }: CheckOutcome): string {
  if (state === 'planned') return 'waits for an answer'
  if (state !== 'skipped') return state

  const skipped = reason ? `skipped, as ${skipCauses[reason]}.` : 'skipped.'
  return detail ? `${skipped} ${detail}` : skipped
}

function tally(claims: ClaimStanding[]): string {
  const supported = claims.filter(({ status }) => status === 'supported').length
  return `${supported} of ${plural(claims.length, 'claim')} supported`
}
