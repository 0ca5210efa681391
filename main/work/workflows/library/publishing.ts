import { toCroftError } from '../../../base/failures.ts'
import {
  type ClaimSpec,
  claimsAreOff,
  CroftError,
  describeFailure,
  type Output,
  type Parsed,
  type Published,
  type Subject,
  type Version,
} from '../../../contract/index.ts'
import type { Author, CustomStep, Workflow } from '../definition.ts'
import type { WorkflowNeeds } from '../needs.ts'
import { surroundingsOf, withDraft } from './catalogue.ts'
import type { Catalogue, Library } from './library.ts'
import { atLineOf, Problem, Problems } from './problems.ts'
import { readSource } from './read-source.ts'
import { readWorkflow, type WorkflowDraft } from './read-workflow.ts'
import { nounOf, requireBash, requireNoGrader, requireReplaceable } from './rights.ts'
import type { NewVersion, Shelf } from './shelf.ts'
import { follow } from './tree.ts'

export interface Holdings {
  shelf: Shelf
  catalogue: Catalogue
}

interface Publishing extends Pick<Library, 'publishWorkflow' | 'publishStep'> {
  preview(author: Author, yaml: string): Output<'workflows.preview'>
}

type WriteClaims = (() => Pick<Published, 'claims' | 'warnings'>) | undefined

/** A publish in which nothing was found wrong, and of which nothing is written yet. */
interface Plan {
  subject: Subject
  version: Version
  content: NewVersion
  writeClaims: WriteClaims
}

export function createPublishing(
  needs: WorkflowNeeds,
  holdingsOf: (personId: string) => Holdings,
): Publishing {
  function prepareClaims(
    author: Author,
    subject: Subject,
    block: ClaimSpec[],
    catalogue: Catalogue,
  ): WriteClaims {
    const contracts = needs.contracts()
    if (contracts === undefined && block.length > 0) throw claimsAreOff()
    return contracts?.prepare(author, subject, block, catalogue)
  }

  function planWorkflow(
    author: Author,
    { yaml, claims = [] }: Parsed<'workflows.publish'>,
    problems: Problems,
  ): (Plan & { draft: WorkflowDraft }) | undefined {
    const { person, agent } = author.caller
    const { shelf, catalogue } = holdingsOf(person.id)
    const draft = readWorkflow(yaml, surroundingsOf(catalogue, agent !== undefined), problems)
    if (problems.found.length > 0) return undefined

    const { name, hash, text, description, meaning } = draft
    const subject: Subject = { kind: 'workflow', name }
    const existing = shelf.find(subject)
    atLineOf({ line: draft.nameLine }, () =>
      requireReplaceable(author, subject, existing, catalogue),
    )

    const agentId = agent?.id ?? null
    const version = { hash, number: shelf.numberFor(subject, hash) }
    const workflow: Workflow = { name, version, agentId, yaml: text, steps: meaning.steps }
    const after = withDraft(catalogue, workflow, existing === undefined)
    if (agent) requireNoGrader(meaning.steps, after)

    const prepare = (block: ClaimSpec[]) => prepareClaims(author, subject, block, after)
    const writeClaims = withClaimLines(draft, claims, prepare)
    const content = { hash, agentId, description, text, meaning }
    return { subject, version, content, writeClaims, draft }
  }

  function planStep(author: Author, input: Parsed<'steps.publish'>): Plan {
    const { shelf, catalogue } = holdingsOf(author.caller.person.id)
    const subject: Subject = { kind: 'step', name: input.name }
    const existing = shelf.find(subject)
    requireReplaceable(author, subject, existing, catalogue)

    const { name, hash, text, meaning } = readSource(input)
    const agentId = author.caller.agent?.id ?? null
    const version = { hash, number: shelf.numberFor(subject, hash) }
    const step: CustomStep = { name, version, agentId, source: text, configSchema: meaning }
    const after = withDraft(catalogue, step, existing === undefined)

    const description = input.description?.trim() ?? shelf.version(subject)?.description ?? ''
    const writeClaims = prepareClaims(author, subject, input.claims ?? [], after)
    return { subject, version, content: { hash, agentId, description, text, meaning }, writeClaims }
  }

  async function publish(
    author: Author,
    makePlan: (problems: Problems) => Plan | undefined,
  ): Promise<Published> {
    requireBash(author.caller, needs.agents)
    const problems = new Problems()
    const plan = problems.require(() => makePlan(problems))

    const { subject, content, writeClaims } = plan
    const { shelf } = holdingsOf(author.caller.person.id)
    const version = shelf.numberFor(subject, content.hash)
    const written = needs.store.transaction(() => ({
      isNew: shelf.put(subject, content),
      ...writeClaims?.(),
    }))

    const warnings = [...(written.warnings ?? []), ...(await checkPublished(author, plan))]
    return { name: subject.name, version, hash: content.hash, ...written, warnings }
  }

  /** The version is stored by now, so a failure here is a warning and not a failed publish. */
  async function checkPublished(author: Author, plan: Plan): Promise<string[]> {
    const { subject, version, content } = plan
    const contracts = needs.contracts()
    if (contracts === undefined) return []

    if (!contracts.hasClaims(author.caller.person.id, subject)) {
      const noun = nounOf(subject)
      return [`This ${noun} has no claims, so no run can show that it works. Add one with a check.`]
    }

    try {
      await contracts.afterPublish(author, subject, version, content.text)
      return []
    } catch (error) {
      needs.log.failure('running publish-time checks', error)
      return [`Its publish-time checks did not finish. ${describeFailure(toCroftError(error))}`]
    }
  }

  return {
    publishWorkflow: (author, input) =>
      publish(author, (problems) => planWorkflow(author, input, problems)),
    publishStep: (author, input) => publish(author, () => planStep(author, input)),

    preview(author, yaml) {
      const problems = new Problems()
      const draft = problems.attempt(null, () => planWorkflow(author, { yaml }, problems))?.draft
      problems.attempt(null, () => requireBash(author.caller, needs.agents))

      return {
        problems: problems
          .inOrder()
          .map(({ line, failure }) => ({ line, message: describeFailure(failure) })),
        name: draft?.name ?? null,
        steps: draft?.meaning.outline ?? null,
      }
    },
  }
}

/** Preparing writes nothing, so a block's fault is placed by trying its checks one at a time. */
function withClaimLines(
  { claims, claimsTree }: WorkflowDraft,
  more: ClaimSpec[],
  prepare: (block: ClaimSpec[]) => WriteClaims,
): WriteClaims {
  try {
    return prepare([...claims, ...more])
  } catch (error) {
    if (!(error instanceof CroftError) || claimsTree === undefined) throw error
    if (error.code === 'claims_off') throw new Problem(claimsTree.line, error)

    for (const [at, claim] of claims.entries()) {
      for (const [inClaim, check] of claim.checks.entries()) {
        const written = follow(claimsTree, [at, 'checks', inClaim])
        atLineOf(written, () => prepare([{ ...claim, checks: [check] }]))
      }
    }
    throw new Problem(more.length > 0 ? null : claimsTree.line, error)
  }
}
