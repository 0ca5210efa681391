import { pageOf, readCursor } from '../../../base/pages.ts'
import { excerpt } from '../../../base/text.ts'
import { CroftError, type Ledger, type Run, type RunResult } from '../../../contract/index.ts'
import type { Author } from '../definition.ts'
import { runCheck } from './checks.ts'
import { createDriver } from './driver.ts'
import { foldersOf, listArtifacts, readArtifact } from './folders.ts'
import { createLaunches } from './launches.ts'
import type { RunNeeds } from './needs.ts'
import { createRunParts } from './parts.ts'
import type { RunRecord } from './records.ts'
import type { Runs, StoredRun } from './runs.ts'

const nothingToVerify: Ledger = { state: 'settled', subjects: [] }

export function createRuns(needs: RunNeeds): Runs {
  const parts = createRunParts(needs)
  const { records, reader, contracts } = parts
  const driver = createDriver(parts)
  const launches = createLaunches(parts, driver)
  const artifactsFolder = (run: StoredRun) => foldersOf(needs.home, run).artifacts
  const isVerified = (run: StoredRun) => run.isKept && run.kind !== 'check'

  function maySee({ caller, conversationId }: Author, run: RunRecord): boolean {
    if (run.personId !== caller.person.id) return false
    if (!caller.agent) return true
    if (conversationId === undefined && run.agentId !== caller.agent.id) return false

    const catalogue = needs.library.of(run.personId)
    return !run.reached.some((subject) => catalogue.isSealed(subject))
  }

  function find(author: Author, runId: string): RunRecord {
    const run = records.byId(runId)
    if (run && maySee(author, run)) return run
    throw new CroftError('not_found', `There is no run "${excerpt(runId, 40)}".`)
  }

  function resultOf(run: StoredRun): RunResult {
    const claims = isVerified(run) ? contracts()?.ledgerOf(run) : contracts() && nothingToVerify
    return {
      ...toRun(run),
      input: reader.inputOf(run.runId),
      output: run.state === 'done' ? reader.outputOf(run.runId) : null,
      ...(claims && { claims }),
    }
  }

  async function settle(runId: string): Promise<void> {
    await driver.halted(runId)
    driver.requireOpen()
    const run = records.get(runId)
    if (run.endedAt !== null && isVerified(run)) await contracts()?.settled(runId)
  }

  async function after(runId: string, wait: boolean | undefined): Promise<RunRecord> {
    if (wait) await driver.whileOpen(() => settle(runId))
    return records.get(runId)
  }

  const list: Runs['list'] = (author, { limit, cursor, ...filter }) => {
    const { person, agent } = author.caller
    const agentId = author.conversationId === undefined ? agent?.id : undefined
    const before = Number(readCursor(cursor) ?? Number.MAX_SAFE_INTEGER)
    const found = records.list(person.id, { ...filter, agentId, before }, limit + 1)
    const { rows, next } = pageOf(found, limit, ({ number }) => number)
    return { runs: rows.filter((run) => maySee(author, run)).map(toRun), next }
  }

  const launchWorkflow: Runs['launchWorkflow'] = async (author, input) =>
    resultOf(await after(await launches.workflow(author, input), input.wait))

  const launchStep: Runs['launchStep'] = async (author, input) => {
    const run = await after(await launches.step(author, input), input.wait)
    const result = { ...resultOf(run), kept: run.isKept }
    if (!run.isKept && run.endedAt !== null) await parts.tidying.forget(run)
    return result
  }

  return {
    ...{ launchWorkflow, launchStep, list, find, resultOf, artifactsFolder },
    consent: parts.consent,
    runCheck: (order) => runCheck(parts, order),
    byId: (runId) => records.byId(runId),
    log: (runId) => reader.all(runId),
    onEnd: (listener) => driver.onEnd(listener),
    onInterrupted: (listener) => driver.onInterrupted(listener),
    recover: () => launches.recover(),
    idle: () => driver.idle(),
    close: () => driver.close(),

    async cancelAll(personId) {
      await Promise.all(records.open(personId).map((run) => driver.cancel(run)))
    },

    handlers: {
      ...parts.cassettes.handlers,
      'workflows.run': (input, caller) => launchWorkflow({ caller }, input),
      'steps.run': (input, caller) => launchStep({ caller }, input),
      'runs.list': (input, caller) => list({ caller }, input),
      'runs.read': async ({ runId, wait }, caller) =>
        resultOf(await after(find({ caller }, runId).runId, wait)),
      'runs.log': (input, caller) =>
        reader.page({ ...input, runId: find({ caller }, input.runId).runId }),
      'runs.artifacts': ({ runId }, caller) =>
        listArtifacts(artifactsFolder(find({ caller }, runId))),

      async 'runs.artifact'({ runId, path }, caller) {
        const data = await readArtifact(artifactsFolder(find({ caller }, runId)), path)
        return { data: data.toString('base64') }
      },
      async 'runs.cancel'({ runId }, caller) {
        await driver.cancel(find({ caller }, runId))
        return resultOf(records.get(runId))
      },
      async 'runs.resume'({ runId, wait }, caller) {
        await launches.resume(find({ caller }, runId))
        return resultOf(await after(runId, wait))
      },
    },
  }
}

function toRun(run: StoredRun): Run {
  const { runId, kind, name, version, state, launchedBy, startedAt, endedAt } = run
  const { conversationId, cassette, inboxId, error } = run
  return {
    ...{ runId, kind, name, version, state, launchedBy, startedAt, endedAt },
    ...{ conversationId, cassette, inboxId, error },
  }
}
