import { excerpt } from '../../../base/text.ts'
import {
  isProven,
  type LedgerClaim,
  type ResultAnalysis,
  type ResultRemark,
} from '../../../contract/index.ts'

const weighty: ResultRemark['kind'][] = ['outside_plan', 'no_diff', 'instructions']
const most = 40

/** What speaks against accepting a result, one line each. */
export function reservationsOf(analysis: ResultAnalysis): string[] {
  const { ledger, unclaimed, remarks, reported, gate } = analysis
  const claims = ledger?.subjects.flatMap((subject) => subject.claims) ?? []
  const all = [
    ...claims.filter((claim) => !isProven(claim)).map(claimLine),
    ...unclaimed.map((text) => `Not checked: ${text}`),
    ...gate.findings.map(({ reason }) => `The gate: ${reason}`),
    ...gate.notRun.flatMap(({ why, reason }) => (why === 'absent' ? [] : `The gate: ${reason}`)),
    ...remarks.flatMap(({ kind, text, paths }) =>
      weighty.includes(kind) ? [text, paths?.join(', ')].filter(Boolean).join(': ') : [],
    ),
    ...reported.flatMap(({ standing, says }) =>
      standing === 'contradicted' ? `The report is wrong to say: ${says}` : [],
    ),
  ].map((line) => excerpt(line, 500))
  return all.length > most ? [...all.slice(0, most), `And ${all.length - most} more.`] : all
}

function claimLine({ status, text, latest }: LedgerClaim): string {
  if (status !== 'refuted') return `Not shown to hold: ${text}`
  return `Refuted: ${text}${latest ? ` (${latest.content})` : ''}`
}
