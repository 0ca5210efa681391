import { isDeepStrictEqual } from 'node:util'
import type { AgentCaller } from '../../base/caller.ts'
import { type Agent, toolToggles } from '../../contract/index.ts'
import type { Actor, Grants } from '../../guards/pipeline/index.ts'

/**
 * A member at work on a handed task: its own voice and models, and only the rights that it shares
 * with every asker. Its own workspace is closed to them, so it works in the first asker's.
 */
export function narrowed(member: Actor, askers: Actor[]): Actor {
  const all = [...askers, member].map(({ agent }) => agent)
  const [first = member.agent] = all
  const folders = member.folders.filter(({ path }) =>
    askers.every((asker) => asker.folders.some((folder) => folder.path === path)),
  )
  const tools = toolToggles.map((tool) => [tool, all.every((agent) => agent.tools[tool])])

  return {
    caller: member.caller,
    folders,
    isBorrowed: true,
    agent: {
      ...member.agent,
      workspace: first.workspace,
      folders: folders.map(({ role }) => role),
      tools: Object.fromEntries(tools) as Agent['tools'],
      approvals: all.every(({ approvals }) => approvals === 'workspace') ? 'workspace' : 'ask',
      localOnly: all.some(({ localOnly }) => localOnly),
      network: all.every(({ network }) => network),
      privateHosts: member.agent.privateHosts.filter((host) =>
        all.every(({ privateHosts }) => privateHosts.includes(host)),
      ),
    },
  }
}

/** The grants that were given in this very conversation, and the standing ones that all have. */
export function commonRules(
  grants: Grants,
  member: AgentCaller,
  askers: Actor[],
  conversationId: string | undefined,
): ReturnType<Grants['rulesFor']> {
  const standing = [member, ...askers.map(({ caller }) => caller)].map((caller) =>
    grants.rulesFor(caller, undefined),
  )
  const held = grants.rulesFor(member, conversationId)

  return held.filter((rule) => {
    const countIn = (rules: unknown[] = []) =>
      rules.filter((each) => isDeepStrictEqual(each, rule)).length
    const isGivenHere = countIn(held) > countIn(standing[0])
    return isGivenHere || standing.every((rules) => countIn(rules) > 0)
  })
}
