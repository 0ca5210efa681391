import { sha256 } from '../../../base/ids.ts'
import type { ClaimSpec, OutlinedStep } from '../../../contract/index.ts'
import type { Step } from '../definition.ts'
import { endlessCycle } from './cycles.ts'
import { libraryLimits } from './limits.ts'
import { requireName } from './names.ts'
import { outlineOf } from './outline.ts'
import { invalid, type Line, type Problems, tooLarge } from './problems.ts'
import { readClaims } from './read-claims.ts'
import type { Surroundings } from './read-config.ts'
import { createStepReader } from './read-steps.ts'
import { field, requireField, requireKeys, textOf, type Tree } from './tree.ts'
import { plainText, readYaml, withoutCodeFence } from './yaml.ts'

const workflowKeys = ['name', 'description', 'steps', 'claims']
const what = 'the workflow'

/** What a workflow's text comes to. It is stored beside the text. */
export interface Meaning {
  steps: Step[]
  outline: OutlinedStep[]
  inputs: string[]
}

export interface WorkflowDraft {
  name: string
  nameLine: Line
  description: string
  text: string
  hash: string
  meaning: Meaning
  claims: ClaimSpec[]
  /** Where its claims are written. */
  claimsTree: Tree | undefined
}

/** Throws where nothing can be read. Otherwise the draft is sound if `problems` stays empty. */
export function readWorkflow(
  given: string,
  surroundings: Surroundings,
  problems: Problems,
): WorkflowDraft {
  const text = withoutCodeFence(plainText(given, 'The workflow'))
  const yaml = readYaml(text)
  const { tree } = yaml
  requireKeys(tree, workflowKeys, what)

  const written = requireField(tree, 'name', what)
  const name = problems.attempt(written.line, () => requireName(textOf(written, 'name'))) ?? ''
  const description = problems.attempt(tree.line, () => descriptionOf(tree)) ?? ''
  const claimsTree = field(tree, 'claims')
  const claims = claimsTree && problems.attempt(claimsTree.line, () => readClaims(claimsTree))

  const list = requireField(tree, 'steps', what)
  const reader = createStepReader({ ...surroundings, self: name }, problems)
  const none = new Set<string>()
  const { steps } = reader.steps(list, { given: ['input', 'run'], earlier: none, near: none })

  const cycle = endlessCycle(name, steps, surroundings)
  if (cycle) {
    const cause = `Subflows call each other in a cycle that never ends: ${cycle.trail.join(' → ')}.`
    const remedy = 'Give one of the calls a "when", or put it inside an "if".'
    problems.add(invalid(reader.lines.get(cycle.step) ?? null, cause, remedy))
  }

  return {
    name,
    nameLine: written.line,
    description,
    text,
    hash: hashOf([name, withoutBlankLines(yaml.without('claims')), steps]),
    meaning: { steps, outline: outlineOf(steps, reader.lines), inputs: [...reader.inputs] },
    claims: claims ?? [],
    claimsTree,
  }
}

export function hashOf(content: unknown[]): string {
  return sha256(JSON.stringify(content))
}

/** The steps are hashed too, so a blank line or an anchor that changes them still counts. */
function withoutBlankLines(text: string): string[] {
  return text.split('\n').flatMap((line) => line.trimEnd() || [])
}

function descriptionOf(tree: Tree): string {
  const written = field(tree, 'description')
  const description = written ? textOf(written, 'description') : ''
  if (description.length <= libraryLimits.descriptionCharacters) return description

  const most = libraryLimits.descriptionCharacters.toLocaleString('en')
  throw tooLarge(written?.line ?? null, `The description is over ${most} characters.`)
}
