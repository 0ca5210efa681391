import type { Turns } from '../../agent/turns/index.ts'
import type { Governed } from '../../guards/integrity/index.ts'
import type { AgentCaller, Caller } from '../../base/caller.ts'
import type { Project } from '../../contract/index.ts'
import type { Pipeline } from '../../guards/pipeline/index.ts'
import type { Router } from '../../models/index.ts'
import { createAgentWork, createDecisionMethods } from '../../work/agent-work/index.ts'
import { type Claims, createClaims } from '../../work/claims/index.ts'
import { createInventory } from '../../work/inventory/index.ts'
import type { HouseholdNeeds } from '../../work/needs.ts'
import { createProjects } from '../../work/projects/index.ts'
import { createLeaves, createLibrary, createRuns } from '../../work/workflows/index.ts'

interface WorkshopNeeds extends HouseholdNeeds {
  callerOf: (personId: string, agentId: string) => AgentCaller
  governed: Governed
  pipeline: Pipeline
  router: Router
  turns: Turns
  worktreesOf: (caller: Caller) => Project[]
}

export type Workshop = ReturnType<typeof wireWorkshop>

/** Workflows, projects and the claims about them. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireWorkshop(needs: WorkshopNeeds) {
  const projects = createProjects(needs)
  const forWorkflows = {
    ...needs,
    contracts: () => claims.layer()?.contracts,
    findProject: (caller: Caller, name: string, at?: string) =>
      needs.worktreesOf(caller).find((each) => each.name === name && each.path === at) ??
      projects.find(caller, name),
  }
  const library = createLibrary(forWorkflows)
  const leaves = createLeaves({ ...forWorkflows, library })
  const runs = createRuns({ ...forWorkflows, library, leaves })
  const claims: Claims = createClaims({ ...needs, library, runs, projects })
  const agentWork = createAgentWork({ ...needs, library, runs, claims, projects })
  const inventory = createInventory({ ...needs, projects, claims })
  const handlers = {
    ...projects.handlers,
    ...inventory.handlers,
    ...library.handlers,
    ...runs.handlers,
    ...claims.handlers,
  }
  const decisions = createDecisionMethods(handlers, needs.pipeline)

  return {
    projects,
    inventory,
    claims,
    toolsOf: agentWork.toolsOf,
    toolsIn: leaves.toolsIn,
    methods: decisions.actions,
    handlers: { ...handlers, ...decisions.handlers },

    recover(): void {
      runs.recover()
      claims.recover()
      agentWork.recover()
    },

    async endRuns(personId: string): Promise<void> {
      await runs.cancelAll(personId)
      await claims.breakOff(personId)
    },

    async idle(): Promise<void> {
      await runs.idle()
      await claims.idle()
    },

    async close(): Promise<void> {
      agentWork.close()
      await Promise.all([claims.close(), runs.close()])
      await Promise.all([inventory.close(), projects.close()])
    },
  }
}
