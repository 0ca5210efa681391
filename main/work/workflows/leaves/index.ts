import { argumentLine, excerpt, textsIn } from '../../../base/text.ts'
import { CroftError, type Json } from '../../../contract/index.ts'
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

    function describe() {
      const shown = use.conceal(input)
      const identity = [input, use.custom?.version.hash]
      return { input: shown, words: wordsOf(use.step.type, shown), identity }
    }
    const run: PreparedLeaf['run'] = (signal, onRuling = () => undefined) => {
      const governed = { name: use.step.type, describe, onRuling }
      return needs.pipeline.perform({ ...covered, governed }, signal)
    }
    return { input, effect, secrets, run }
  }

  return { prepare, toolsIn: grants.toolsIn }
}

function wordsOf(type: string, config: Json): string {
  if (type !== 'exec') return textsIn(config).join('\n')

  const { command, ...rest } = config as Record<string, Json>
  return [argumentLine(textsIn(command)), ...textsIn(rest)].join('\n')
}
