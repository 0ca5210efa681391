import type { Wake } from '../../agent/turns/index.ts'
import type { Ledger, RunResult } from '../../contract/index.ts'
import { isTelling, reportLedger, reportRun, titleOf } from './reports.ts'

/** What a conversation has yet to be told of a run. */
export interface Due {
  isEndDue: boolean
  isVerdictDue: boolean
}

export interface Telling {
  notice: Wake | undefined
  /** What is still due afterwards. */
  rest: Due
}

const nothingDue = { isEndDue: false, isVerdictDue: false }

/** Undefined while there is nothing to tell yet. `run.claims` is absent while claims are off. */
export function nextTelling(due: Due, run: RunResult, isGraceOver: boolean): Telling | undefined {
  const ledger = due.isVerdictDue ? run.claims : undefined

  if (ledger && ledger.state !== 'pending') {
    const verdict = isTelling(ledger) ? ledger : undefined
    const notice = due.isEndDue ? endNotice(run, verdict) : verdict && verdictNotice(run, verdict)
    return { notice, rest: nothingDue }
  }
  if (!due.isEndDue || (ledger && !isGraceOver)) return undefined

  const notice = endNotice(run)
  if (ledger && isTelling(ledger))
    notice.text +=
      '\nIts checks are still running. End your turn: another notice brings the verdict.'
  return { notice, rest: { ...due, isEndDue: false } }
}

function endNotice(run: RunResult, ledger?: Ledger): Wake {
  const lines = [...reportRun(run), ...(ledger ? reportLedger(ledger) : [])]
  return { title: titleOf(run), runId: run.runId, ledger, text: lines.join('\n') }
}

function verdictNotice({ runId, name }: RunResult, ledger: Ledger): Wake {
  const title = `The checks on the run of "${name}" have ended`
  return {
    title,
    runId,
    ledger,
    text: [`${title} (run ${runId}).`, ...reportLedger(ledger)].join('\n'),
  }
}
