import { isWithin } from '../../base/home/index.ts'
import type { Agent, Role } from '../../contract/index.ts'
import type { Effect } from './action.ts'
import { isCovered, type Places, type ReadEffect, type Rule } from './grant-rules.ts'

/** Where an agent may go unasked. Every path is a real location. */
export interface Standing extends Places {
  approvals: Agent['approvals']
  vault: string
  rules: Rule[]
}

/** Why a person must be asked before an effect; undefined if they need not be. */
export function reasonToAsk(effect: ReadEffect, standing: Standing): string | undefined {
  return isCovered(effect, standing.rules, standing) ? undefined : usualReason(effect, standing)
}

function usualReason(effect: Effect, standing: Standing): string | undefined {
  const isFree = standing.approvals === 'workspace'

  switch (effect.kind) {
    case 'note':
      if (effect.access === 'read' || effect.vault === standing.vault) return undefined
      return 'This changes memory that other agents read.'

    case 'server_tool':
      return `Croft cannot see what ${effect.server} does with this call.`

    case 'schedule':
      return effect.reason
    case 'web':
      return `This sends the whole address to ${effect.host}, and reads what comes back.`

    case 'machine':
      return effect.isAllowed ? undefined : 'This acts on the computer itself.'

    case 'command':
      if (effect.walled) return isFree ? undefined : 'This runs a command inside the wall.'
      return (
        'There is no wall on this machine, so this command would run with all of your rights. ' +
        'It could read your files and every vault.'
      )

    case 'file':
      if (effect.access !== 'write') {
        if (isReadable(effect, standing)) return undefined
        return 'This reads outside its workspace and the folders granted to it.'
      }
      if (!isWithin(effect.path, standing.workspace))
        return 'This changes a file outside its workspace.'
      return isFree ? undefined : 'This changes a file in its workspace.'
  }
}

/** Whether a person's own yes is not enough. A guest's is, for the files in their agent's workspace. */
export function needsAdult(role: Role, effects: Effect[], { workspace }: Standing): boolean {
  if (role !== 'guest') return role === 'child'
  return !effects.every((effect) => effect.kind === 'file' && isWithin(effect.path, workspace))
}

/** Whether the agent could look at what an effect touches without asking. */
export function isReadable(effect: Effect, { workspace, granted }: Standing): boolean {
  if (effect.kind !== 'file') return effect.kind === 'note'
  return [workspace, ...granted].some((folder) => isWithin(effect.path, folder))
}
