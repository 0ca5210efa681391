import { type Caller, type Handlers, invalidToken } from '../../base/caller.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { CroftError } from '../../contract/index.ts'
import type { Tool } from '../../guards/pipeline/index.ts'
import type { Notices } from './authority/notices.ts'
import { createRuleMethods } from './authority/rule-methods.ts'
import { createFeltState } from './felt/index.ts'
import type { SensoriumNeeds } from './needs.ts'
import { createParts } from './parts.ts'
import { createReadingMethods } from './reading-methods.ts'
import { createSourceMethods } from './sources/source-methods.ts'
import { createAtmosphereTool } from './tools/atmosphere.ts'
import { createBodyTool } from './tools/body.ts'

export { todoKindOf } from './felt/energy.ts'
export { thisMachine } from './machine/index.ts'
export type { Machine } from './machine/machine.ts'
export type { OpenPort } from './needs.ts'

export interface Sensorium extends Lifecycle {
  handlers: Handlers<`${'senses' | 'notices' | 'felt' | 'atmosphere'}.${string}`>
  tools: Tool[]
  notices: Pick<Notices, 'post'>
  /** The holder of a source's token. It is refused for any method but those that report. */
  identifySource: (token: string, method: string) => Caller
}

const tickMs = 1000
const ticksBetweenSaves = 60
const openToSources = ['senses.report', 'senses.frames']

export function createSensorium(needs: SensoriumNeeds): Sensorium {
  const { machine, log } = needs
  let stopTicking: (() => void) | undefined
  let ticks = 0
  const parts = createParts(needs, () => stopTicking !== undefined)
  const { plexuses, sources, polling, replays, port } = parts
  const felt = createFeltState(needs, plexuses)
  needs.restraint.decideBy({ reason: parts.holding.work, informed: () => polling.firstRound() })

  /** Nobody waits to hear of these, and a full disk must not stop the sensing of it. */
  function unattended(doing: string, job: () => void): void {
    try {
      job()
    } catch (error) {
      log.failure(doing, error)
    }
  }

  const save = () =>
    unattended('saving the beliefs', () => {
      plexuses.save()
      sources.save()
    })

  function tick(): void {
    unattended('keeping time', parts.keepTime)
    unattended('listening for silence', () => parts.intake.listen())
    unattended('sensing', () => polling.tick())
    if (++ticks % ticksBetweenSaves === 0) save()
  }

  return {
    notices: parts.notices,
    tools: [createBodyTool(needs, parts, felt), createAtmosphereTool(felt)],
    handlers: {
      ...createReadingMethods(needs, parts),
      ...createSourceMethods(needs, parts),
      ...createRuleMethods(needs, parts),
      ...parts.notices.handlers,
      ...felt.handlers,
    },

    identifySource(token, method) {
      const source = sources.byToken(token)
      if (!source?.personId) throw invalidToken()
      if (!openToSources.includes(method))
        throw new CroftError(
          'forbidden',
          `A source's token can only call ${openToSources.join(' and ')}.`,
        )
      return { ...needs.people.callerOf(source.personId), source: source.name }
    },

    startUpkeep() {
      parts.keepTime()
      stopTicking ??= machine.every(tickMs, tick)
      port.resume()
    },

    async idle() {
      await Promise.all([felt.idle(), polling.idle()])
    },

    async dismiss(personId) {
      await felt.idle()
      replays.end(personId)
      sources.dismiss(personId)
      plexuses.setPresence(personId, false)
      plexuses.changeAll((plexus) => plexus.forget((source) => source.startsWith(`${personId}/`)))
      plexuses.save()
      parts.chronology.eraseSourcesOf(personId)
    },

    async close() {
      stopTicking?.()
      polling.close()
      replays.close()
      machine.hands.close()
      await Promise.all([port.close(), felt.idle()])
      save()
    },
  }
}
