import type { z } from 'zod'
import { actionMethods } from './actions.ts'
import { agentMethods } from './agents.ts'
import { autostartMethods } from './autostart.ts'
import { backupMethods } from './backups.ts'
import { cadenceMethods } from './cadences.ts'
import { changeMethods } from './change-methods.ts'
import { childMethods } from './children.ts'
import { claimMethods } from './claims.ts'
import { compactionMethods } from './compaction.ts'
import { conversationMethods } from './conversations.ts'
import { councilMethods } from './councils.ts'
import { encoderMethods } from './encoders.ts'
import type { Envelope } from './errors.ts'
import type { CroftEvent } from './events.ts'
import { feltMethods } from './felt.ts'
import { fenceMethods } from './fences.ts'
import { forgettingMethods } from './forgetting.ts'
import { gateMethods } from './gate.ts'
import { governedMethods } from './governed.ts'
import { grantMethods } from './grants.ts'
import { homeMethods } from './home.ts'
import { importMethods } from './imports.ts'
import { inboxMethods } from './inbox.ts'
import { inventoryMethods } from './inventory.ts'
import { leavingMethods } from './leaving.ts'
import { linkMethods } from './links.ts'
import { modelMethods } from './models.ts'
import { noteMethods } from './notes.ts'
import { outsideAgentMethods } from './outside-agents.ts'
import { packMethods } from './packs.ts'
import { peopleMethods } from './people.ts'
import { poolMethods } from './pools.ts'
import { projectMethods } from './projects.ts'
import { promptMethods } from './prompts.ts'
import { providerMethods } from './providers.ts'
import { recallMethods } from './recall.ts'
import { routeMethods } from './routes.ts'
import { runMethods } from './runs.ts'
import { scheduleMethods } from './schedules.ts'
import { senseRuleMethods } from './sense-rules.ts'
import { senseMethods } from './senses.ts'
import { skillMethods } from './skills.ts'
import { sharingMethods } from './sharing.ts'
import { syncMethods } from './sync.ts'
import { taskMethods } from './tasks.ts'
import { terminalMethods } from './terminals.ts'
import { todayMethods } from './today.ts'
import { todoMethods } from './todos.ts'
import { toolServerMethods } from './tool-servers.ts'
import { usageMethods } from './usage.ts'
import { wallMethods } from './wall.ts'
import { workflowMethods } from './workflows.ts'

export const methods = {
  ...homeMethods,
  ...autostartMethods,
  ...peopleMethods,
  ...sharingMethods,
  ...childMethods,
  ...leavingMethods,
  ...providerMethods,
  ...modelMethods,
  ...usageMethods,
  ...agentMethods,
  ...routeMethods,
  ...promptMethods,
  ...conversationMethods,
  ...compactionMethods,
  ...cadenceMethods,
  ...noteMethods,
  ...inboxMethods,
  ...actionMethods,
  ...gateMethods,
  ...grantMethods,
  ...taskMethods,
  ...fenceMethods,
  ...wallMethods,
  ...terminalMethods,
  ...outsideAgentMethods,
  ...toolServerMethods,
  ...workflowMethods,
  ...runMethods,
  ...claimMethods,
  ...projectMethods,
  ...inventoryMethods,
  ...encoderMethods,
  ...recallMethods,
  ...linkMethods,
  ...forgettingMethods,
  ...packMethods,
  ...changeMethods,
  ...poolMethods,
  ...councilMethods,
  ...importMethods,
  ...backupMethods,
  ...syncMethods,
  ...governedMethods,
  ...scheduleMethods,
  ...todoMethods,
  ...todayMethods,
  ...skillMethods,
  ...senseMethods,
  ...senseRuleMethods,
  ...feltMethods,
}

export type MethodName = keyof typeof methods
/** What a caller sends. */
export type Input<Name extends MethodName> = z.input<(typeof methods)[Name]['input']>
/** What a handler receives, with defaults filled in. */
export type Parsed<Name extends MethodName> = z.output<(typeof methods)[Name]['input']>
export type Output<Name extends MethodName> = z.output<(typeof methods)[Name]['output']>

export function isMethodName(name: string): name is MethodName {
  return Object.hasOwn(methods, name)
}

/** A way to the runtime, whatever carries it. The preload exposes exactly this as `window.croft`. */
export interface Transport {
  /** Never rejects: a lost connection is a `runtime_unavailable` envelope. */
  call: (method: string, input: unknown) => Promise<Envelope>
  /** Returns the function that ends the subscription. */
  subscribe: (listener: (event: CroftEvent) => void) => () => void
}
