import { toCroftError } from '../../../base/failures.ts'
import { newId } from '../../../base/ids.ts'
import { CroftError } from '../../../contract/index.ts'
import { type Ending, execute } from './execute.ts'
import type { Tally } from './execution.ts'
import { foldersOf } from './folders.ts'
import { noHistory } from './history.ts'
import { type Journal, openJournal } from './journal.ts'
import type { RunParts } from './parts.ts'
import type { CheckOrder, CheckRun } from './runs.ts'
import { createSecrets, type Secrets } from './secrets.ts'

interface Started {
  runId: string
  personId: string
  journal: Journal
  secrets: Secrets
}

/** A check is never resumed, so its log stays in memory until it is known to be kept. */
export async function runCheck(parts: RunParts, order: CheckOrder): Promise<CheckRun> {
  const { records, clock, tidying } = parts
  const { person, agent } = order.rights.caller
  const run = { runId: newId(), personId: person.id }
  const startedAt = clock.now().toISOString()
  let isKept = false
  const journal = openJournal(parts, { ...run, reached: [] }, () => isKept)
  const secrets = createSecrets()

  try {
    journal.append({ type: 'run.start', path: '', input: order.subject })
    const { ending, tally } = await perform(parts, order, { ...run, journal, secrets })
    const [output, error] = [ending.output, ending.error && secrets.from(ending.error)]
    const { cost, askedModel = false, lastInput } = tally ?? {}
    journal.append({ type: 'run.end', path: '', output: output && secrets.from(output), error })

    isKept = order.keep || cost !== undefined
    if (isKept) {
      parts.store.transaction(() => {
        const [agentId, name] = [agent?.id ?? null, order.summary]
        records.add({ ...run, agentId, kind: 'check', name, version: null, isKept, startedAt })
        journal.commit()
        records.setState(run.runId, ending.state, { error })
      })
    }
    // What a check says becomes evidence, which is stored too.
    const shown = output && secrets.from(output)
    const input = lastInput && secrets.from(lastInput)
    return { runId: isKept ? run.runId : null, input, output: shown, error, cost, askedModel }
  } finally {
    journal.close()
    const { root, workspace, scratch } = foldersOf(parts.home, run)
    await Promise.all((isKept ? [workspace, scratch] : [root]).map(tidying.remove))
  }
}

async function perform(
  parts: RunParts,
  { rights, step, subject, ofRunId, project, signal }: CheckOrder,
  { runId, personId, journal, secrets }: Started,
): Promise<{ ending: Ending; tally?: Tally }> {
  try {
    const { workspace, scratch, artifacts } = foldersOf(parts.home, { runId, personId })
    const seen = ofRunId === undefined ? undefined : parts.records.byId(ofRunId)
    const readable = seen ? [foldersOf(parts.home, seen).artifacts] : []
    const closure = parts.library.of(personId).closureOf([step])
    const setting = {
      ...{ needs: parts, runId, journal, secrets, signal, history: noHistory },
      folders: { workspace, scratch, artifacts, readable, project },
      // The person was shown no agent's check when they let that run go without a wall.
      withoutWall: rights.caller.agent ? null : (seen?.withoutWall ?? null),
    }

    const { tally, ...result } = await execute(
      setting,
      { steps: [step], rights, closure },
      { subject },
    )
    if (result.state === 'aborted') throw signal.reason
    if (result.state !== 'waiting') return { ending: result, tally }

    if (result.wanted.withoutWall)
      throw new CroftError('no_wall', "There is no wall, and the check comes to an agent's work.")

    parts.consent.ask(personId, result.wanted.items)
    const error = new CroftError(
      'approval_needed',
      "The check comes to an agent's unapproved work.",
      {
        remedy: 'Allow that in the inbox.',
      },
    )
    return { ending: { state: 'failed', error: error.toJSON() }, tally }
  } catch (error) {
    signal.throwIfAborted()
    return { ending: { state: 'failed', error: toCroftError(error).toJSON() } }
  }
}
