import { lookup } from 'node:dns/promises'
import { toCroftError } from '../../../../base/failures.ts'
import { type Agent, CroftError } from '../../../../contract/index.ts'
import type { Actor } from '../../../../guards/pipeline/index.ts'
import { hostOf, nearPlaceOf } from '../../../../models/index.ts'
import type { ProcessNeeds } from '../../needs.ts'
import { unseal } from '../config/sealing.ts'
import { type LocalDefinition, localityOf, type RemoteDefinition } from '../definition.ts'
import type { Keeping } from '../keeping.ts'
import { serverWaits } from '../limits.ts'
import type { Server, Setup } from '../records.ts'
import { censorFor } from '../secrets.ts'
import { downloadsItself, programOf, wallRemedy } from './program.ts'
import type { Session, SessionPlan } from './session.ts'

export interface OpeningNeeds extends ProcessNeeds {
  keeping: Keeping
}

type Way = Pick<SessionPlan, 'way' | 'startMs' | 'remedyFor'>

/** Why an agent may not have a server, if it may not. */
export function refusalOf({ name, definition }: Setup, agent: Agent): CroftError | undefined {
  if (!agent.localOnly || localityOf(definition)?.place !== 'internet') return undefined

  const message = `${agent.name} is local only, and the tool server "${name}" is on the internet.`
  return new CroftError('local_only', message, {
    remedy: "Give it to another agent, or switch off local only in the agent's settings.",
  })
}

/** Starts a server or connects to it. Only a remote one can do without an agent. */
export async function open(
  needs: OpeningNeeds,
  server: Server,
  actor: Actor | null,
  hooks: Pick<SessionPlan, 'stop' | 'onListChanged'>,
): Promise<Session> {
  const { name } = server
  const secrets = await needs.keeping.secretsOf(server)
  const definition = unseal({ definition: server.definition, secrets })
  const censor = censorFor(secrets)

  const finding =
    definition.type === 'stdio' ? localWay(needs, definition, actor) : remoteWay(definition, actor)
  const way = await finding.catch((cause: unknown) => {
    const { code, message, remedy } = toCroftError(cause)
    const isRefusal = code === 'no_wall' || code === 'fenced' || code === 'local_only'
    throw new CroftError(
      isRefusal ? code : 'tool_server_unavailable',
      `The tool server "${name}" was not started: ${censor.complaint(message)}`,
      { remedy: code === 'fenced' ? "Keep its code outside Croft's own data." : remedy },
    )
  })

  const { openSession } = await import('./session.ts')
  return openSession({ name, censor, ...way, ...hooks })
}

async function localWay(
  needs: OpeningNeeds,
  definition: LocalDefinition,
  actor: Actor | null,
): Promise<Way> {
  if (!actor) throw new Error('A local server has no agent whose wall it could run in.')

  const mayDownload = downloadsItself(definition) && actor.agent.network
  return {
    way: await needs.wall.enclose(actor, await programOf(needs, actor, definition)),
    startMs: mayDownload ? serverWaits.installMs : serverWaits.startMs,
    remedyFor: (said) => wallRemedy(definition, actor.agent, said),
  }
}

async function remoteWay(definition: RemoteDefinition, actor: Actor | null): Promise<Way> {
  if (actor?.agent.localOnly) {
    // A name that looks near may lead anywhere.
    const addresses = await lookup(hostOf(new URL(definition.url)), { all: true })
    if (!addresses.every(({ address }) => nearPlaceOf(address))) {
      const message = `its name leads to the internet, and ${actor.agent.name} is local only.`
      throw new CroftError('local_only', message)
    }
  }
  return { way: definition, startMs: serverWaits.startMs, remedyFor: () => undefined }
}
