import {
  checkSpec,
  type ClaimSpec,
  claimsBlock,
  claimSpec,
  type Json,
} from '../../../contract/index.ts'
import { invalid } from './problems.ts'
import { configValue, field, follow, requireField, requireKeys, type Tree } from './tree.ts'

/** Reads the shape of a `claims` block. Whether its checks can run is for the claims to say. */
export function readClaims(block: Tree): ClaimSpec[] {
  if (block.items === undefined) {
    throw invalid(block.line, '"claims" must be a list, in which each has a text and checks.')
  }

  const result = claimsBlock.safeParse(block.items.map(claimValue))
  if (result.success) return result.data

  const { path = [], message = '' } = result.error.issues[0] ?? {}
  const key = path.findLast((part) => typeof part === 'string') ?? 'claims'
  const fault = message.replace(/^Invalid (input|option): /, '')
  throw invalid(follow(block, path).line, `Wrong "${key}" in the claims (${fault}).`)
}

function claimValue(claim: Tree): Json {
  requireKeys(claim, Object.keys(claimSpec.shape), 'a claim')
  const text = requireField(claim, 'text', 'this claim')
  const checks = field(claim, 'checks')
  if (checks === undefined) {
    const remedy = 'Under "checks", give a step that tests it, or a description for a person.'
    throw invalid(claim.line, 'A claim needs at least one check.', remedy)
  }

  return { text: text.value, checks: checks.items?.map(checkValue) ?? checks.value }
}

function checkValue(check: Tree): Json {
  requireKeys(check, Object.keys(checkSpec.shape), 'a check')
  const type = field(check, 'type')?.value

  const given = [...(check.fields ?? [])].filter(([, { value }]) => value !== null)
  return Object.fromEntries(
    given.map(([key, tree]) => [key, key === 'config' ? configValue(type, tree) : tree.value]),
  )
}
