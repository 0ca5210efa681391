import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { isLeafType, type LeafType } from './configs.ts'
import { prepareCustom } from './custom.ts'
import { prepareExec } from './exec.ts'
import { prepareHttp } from './http.ts'
import type { Leaves, PreparedLeaf } from './leaves.ts'
import { prepareLlm } from './llm.ts'
import type { LeafNeeds, Preparer } from './needs.ts'
import { prepareLog, prepareWait } from './quiet-steps.ts'

const preparers: Partial<Record<LeafType, Preparer>> = {
  exec: prepareExec,
  http: prepareHttp,
  llm: prepareLlm,
  log: prepareLog,
  wait: prepareWait,
}

export function createLeaves(needs: LeafNeeds): Leaves {
  return {
    prepare(use): PreparedLeaf {
      const { custom, step, rights, path } = use
      const builtIn = isLeafType(step.type) ? preparers[step.type] : undefined
      const plan = custom ? prepareCustom(needs, use, custom) : builtIn?.(needs, use)
      if (!plan) throw new CroftError('not_found', `There is no step "${excerpt(step.type, 60)}".`)

      const { input, effect, secrets = [] } = plan
      return {
        input,
        effect,
        secrets,
        async run(signal) {
          const work = await plan.work()
          const summary = `${work.summary} (step ${excerpt(path, 60)})`
          const covered = { ...work, summary, caller: rights.caller, via: 'workflow' }
          return needs.pipeline.perform(covered, signal)
        },
      }
    },
  }
}
