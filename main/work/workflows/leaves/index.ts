import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { prepareAgent } from './agent.ts'
import { isLeafType, type LeafType } from './configs.ts'
import { prepareCustom } from './custom.ts'
import { prepareExec } from './exec.ts'
import { prepareHttp } from './http.ts'
import type { Leaves, LeafUse, PreparedLeaf } from './leaves.ts'
import { prepareLlm } from './llm.ts'
import type { LeafNeeds, LeafPlan, Preparer } from './needs.ts'
import { prepareLog, prepareWait } from './quiet-steps.ts'
import { createToolGrants } from './tool-grants.ts'

export function createLeaves(needs: LeafNeeds): Leaves {
  const grants = createToolGrants(needs, prepare)
  const preparers: Record<LeafType, Preparer> = {
    exec: prepareExec,
    http: prepareHttp,
    llm: prepareLlm,
    agent: (_needs, use) => prepareAgent(needs, use, grants),
    log: prepareLog,
    wait: prepareWait,
  }

  function planOf(use: LeafUse): LeafPlan {
    const { custom, step } = use
    if (custom) return prepareCustom(needs, use, custom)
    if (isLeafType(step.type)) return preparers[step.type](needs, use)
    throw new CroftError('not_found', `There is no step "${excerpt(step.type, 60)}".`)
  }

  function prepare(use: LeafUse): PreparedLeaf {
    const { input, effect, secrets = [], summary, toggle, work } = planOf(use)
    const covered = {
      ...{ toggle, caller: use.rights.caller, via: 'workflow', plan: work },
      summary: `${summary} (step ${excerpt(use.path, 60)})`,
    }
    return { input, effect, secrets, run: (signal) => needs.pipeline.perform(covered, signal) }
  }

  return { prepare, toolsIn: grants.toolsIn }
}
