import type { Caller } from '../../../base/caller.ts'
import { toCroftError } from '../../../base/failures.ts'
import { foldCase } from '../../../base/text.ts'
import { CroftError, type Output, type Parsed, type Skip } from '../../../contract/index.ts'
import type { Grants } from '../../../guards/pipeline/index.ts'
import type { ProcessNeeds } from '../needs.ts'
import type { ReadConfig } from './config/index.ts'
import { recipientOf, type Secrets, targetOf } from './definition.ts'
import type { Keeping } from './keeping.ts'
import { serverLimits } from './limits.ts'
import type { Server, ServerRecords, Setup } from './records.ts'
import { refusalOf } from './sessions/index.ts'

/** Secrets are written before the row that points to them, so a crash leaves no server without its own. */
export interface Changes {
  preview(
    input: Parsed<'toolServers.preview'>,
    caller: Caller,
  ): Promise<Output<'toolServers.preview'>>
  add(input: Parsed<'toolServers.add'>, caller: Caller): Promise<{ ids: string[]; skipped: Skip[] }>
  update(server: Server, input: Parsed<'toolServers.update'>): Promise<Skip[]>
  remove(server: Server): Promise<void>
}

const configReader = () => import('./config/index.ts')

export function createChanges(
  needs: ProcessNeeds & { grants: Grants },
  records: ServerRecords,
  keeping: Keeping,
): Changes {
  const { store, agents, grants } = needs

  const namesake = (personId: string, name: string) =>
    records.of(personId).find((each) => foldCase(each.name) === foldCase(name))

  function onlyNew({ servers, skipped }: ReadConfig, { person }: Caller): ReadConfig {
    const known = servers.filter(({ name }) => namesake(person.id, name))
    const why = 'You already have a server of that name.'
    return {
      servers: servers.filter((server) => !known.includes(server)),
      skipped: [...skipped, ...known.map(({ name }) => ({ what: name, why }))],
    }
  }

  async function reread(server: Server, input: Parsed<'toolServers.update'>) {
    const { values } = input
    const config = input.config ?? server.definition
    const { readConfig, completed } = await configReader()

    function readWith(kept: Secrets) {
      const { servers, skipped } = readConfig(config, { ...kept, ...values }, server.name)
      const [only] = servers
      if (!only) {
        throw new CroftError('invalid_input', `That entry cannot be used. ${skipped[0]?.why ?? ''}`)
      }

      const unknown = Object.keys(values).find((name) => !only.asked.has(name))
      if (unknown === undefined) return { sealed: completed(only), skipped }
      throw new CroftError('invalid_input', `The entry of "${server.name}" has no \${${unknown}}.`)
    }

    // Secrets that cannot be read can still be entered again.
    const kept = await keeping.secretsOf(server).catch((error: unknown) => {
      const asked = readConfig(config, values, server.name).servers.flatMap((each) => [
        ...each.asked.values(),
      ])
      if (asked.some(({ required }) => required)) throw error
      return {}
    })
    const read = readWith(kept)
    return recipientOf(read.sealed.definition) === recipientOf(server.definition)
      ? read
      : readWith({})
  }

  return {
    async preview({ config, name }, caller) {
      const { readConfig } = await configReader()
      const { servers, skipped } = onlyNew(readConfig(config, {}, name), caller)
      const asked = servers.flatMap((server) => [...server.asked])
      const isRequired = (name: string) =>
        asked.some(([each, { required }]) => each === name && required)

      return {
        servers: servers.map(({ name, sealed }) => ({
          name,
          target: sealed ? targetOf(sealed.definition) : 'An address that needs a value',
        })),
        placeholders: [...new Map(asked).keys()].map((name) => ({
          name,
          required: isRequired(name),
        })),
        skipped,
      }
    },

    async add(input, caller) {
      const personId = caller.person.id
      const takers = input.agents.map((name) => agents.narrow(caller, name))
      const { readConfig, completed } = await configReader()
      const { servers, skipped } = onlyNew(
        readConfig(input.config, input.values, input.name),
        caller,
      )
      const complete = servers.map((server) => ({ name: server.name, sealed: completed(server) }))
      if (records.of(personId).length + servers.length > serverLimits.serversPerPerson) {
        const message = `A person can have at most ${serverLimits.serversPerPerson} tool servers.`
        throw new CroftError('too_large', message, { remedy: 'Remove some. Nothing was stored.' })
      }

      function insert(setup: Setup): string {
        const id = records.insert(personId, setup)
        for (const taker of takers) {
          const refusal = refusalOf(setup, agents.settingsOf(taker))
          if (refusal)
            skipped.push({ what: `${setup.name} for ${taker.agent.name}`, why: refusal.message })
          else records.give({ id, personId }, { agentId: taker.agent.id, toolsOff: [] })
        }
        return id
      }

      const setups: Setup[] = []
      try {
        for (const { name, sealed } of complete) setups.push(await keeping.keep(name, sealed))
        return { ids: store.transaction(() => setups.map(insert)), skipped }
      } catch (error) {
        for (const setup of setups) await keeping.discardStray(setup)
        throw error
      }
    },

    async update(server, input) {
      const { name = server.name, config, values } = input
      if ((namesake(server.personId, name) ?? server).id !== server.id) {
        throw new CroftError('already_exists', `You already have a tool server named "${name}".`)
      }
      if (config === undefined && Object.keys(values).length === 0) {
        records.update(server, { ...server, name })
        return []
      }

      const { sealed, skipped } = await reread(server, input)
      const setup = await keeping.keep(name, sealed)
      try {
        if (config !== undefined) grants.forgetServer(server.personId, server.id)
        records.update(server, setup)
      } catch (error) {
        await keeping.discardStray(setup)
        throw error
      }
      await keeping.discardStray(server)
      return skipped
    },

    async remove(server) {
      grants.forgetServer(server.personId, server.id)
      records.remove(server)
      await keeping.remove(server).catch((cause: unknown) => {
        const { code, message } = toCroftError(cause)
        throw new CroftError(code, `"${server.name}" was removed, but not its secrets: ${message}`)
      })
    },
  }
}
