import { isWithin } from '../../base/home/index.ts'
import type { Agent } from '../../contract/index.ts'
import type { Effect } from './action.ts'

/** Where an agent may go unasked. Every path is a real location. */
export interface Standing {
  approvals: Agent['approvals']
  vault: string
  workspace: string
  granted: string[]
}

/** Why a person must be asked before an effect; undefined if they need not be. */
export function reasonToAsk(effect: Effect, standing: Standing): string | undefined {
  if (effect.kind === 'note') {
    if (effect.access === 'read' || effect.vault === standing.vault) return undefined
    return 'This changes memory that other agents read.'
  }

  if (effect.kind !== 'file') return 'Croft cannot see all that this will do.'

  if (effect.access !== 'write') {
    return isReadable(effect, standing)
      ? undefined
      : 'This reads outside its workspace and the folders granted to it.'
  }
  if (!isWithin(effect.path, standing.workspace))
    return 'This changes a file outside its workspace.'
  return standing.approvals === 'workspace' ? undefined : 'This changes a file in its workspace.'
}

/** Whether the agent could look at what an effect touches without asking. */
export function isReadable(effect: Effect, { workspace, granted }: Standing): boolean {
  return (
    effect.kind === 'note' ||
    (effect.kind === 'file' &&
      [workspace, ...granted].some((folder) => isWithin(effect.path, folder)))
  )
}
