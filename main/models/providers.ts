import { basename, relative, resolve } from 'node:path'
import type { Caller } from '../base/caller.ts'
import type { Foundation } from '../base/foundation.ts'
import { isWithin } from '../base/home/index.ts'
import {
  allOf,
  type BuiltInProvider,
  CroftError,
  isAdult,
  type Price,
  type Provider,
  type ServerProvider,
} from '../contract/index.ts'
import { localityOf, thisComputer } from './locality.ts'
import { originOf } from './servers/http/addresses.ts'

type ServerDraft = Omit<ServerProvider, 'locality' | 'sharedBy'>
type BuiltInDraft = Omit<BuiltInProvider, 'locality' | 'sharedBy'>
type ProviderDraft = ServerDraft | BuiltInDraft

interface Reacher {
  person: Pick<Caller['person'], 'id'>
}

export interface Providers {
  /** The caller's own and those that the owner shares, oldest first. */
  withinReach(caller: Reacher): Provider[]
  /** Those of them that the caller's rules allow. */
  list(caller: Caller): Provider[]
  choose(caller: Caller, id: string | null): Provider
  /** Fails unless the caller can use it, or an agent of theirs has it already and may keep it. */
  requireChoice(caller: Caller, id: string): void
  /** What others knew it as, before it was made private or removed. */
  formerName(id: string): string | null
  /** A provider that the caller may change. */
  own(caller: Caller, id: string): Provider
  /** Adds or replaces it, and gives it back with its locality. */
  save(caller: Caller, provider: ServerDraft): ServerProvider
  save(caller: Caller, provider: BuiltInDraft): BuiltInProvider
  setServedWindow(provider: Provider, tokens: number | null): void
  remove(caller: Caller, provider: Provider): void
}

const connectRemedy =
  'Connect one in Settings, or with croft models install or croft providers add.'

export function noModel({ person }: Caller): CroftError {
  return isAdult(person.role)
    ? new CroftError('no_model', 'No model is connected.', { remedy: connectRemedy })
    : new CroftError('no_model', 'There is no model for you to use.', { remedy: 'Ask an adult.' })
}

/** A provider as its person's household is shown it. An address may hold more than a host. */
export function asShown(provider: Provider): Provider {
  if (provider.sharedBy === null) return provider
  return provider.kind === 'built-in'
    ? { ...provider, file: basename(provider.file) }
    : { ...provider, baseUrl: originOf(provider), keyStorage: null }
}

export const free: Price = { input: 0, output: 0 }

interface ProviderRow extends Omit<
  ServerProvider,
  'kind' | 'vision' | 'tools' | 'price' | 'locality' | 'private'
> {
  kind: Provider['kind']
  vision: number
  tools: number
  price: string | null
  private: number
}

const hasProvider = `
  (:id IN (provider_id, background_provider_id) OR :id IN (SELECT value FROM json_each(fallbacks)))`

export function createProviders(
  { store, events, clock, home }: Foundation,
  allows: (personId: string, providerId: string) => boolean,
): Providers {
  function withinReach({ person }: Reacher): Provider[] {
    const rows = store.all<ProviderRow>(
      `SELECT providers.id, providers.name, kind, base_url AS baseUrl, model, vision, tools, price,
              context_window AS contextWindow, key_storage AS keyStorage, preset,
              served_window AS servedWindow, private OR role != 'owner' AS private,
              iif(person_id = :person, NULL, coalesce(people.name, 'Owner')) AS sharedBy
       FROM providers JOIN people ON people.id = person_id
       WHERE NOT removed AND (person_id = :person OR (role = 'owner' AND NOT private))
       ORDER BY providers.rowid`,
      { person: person.id },
    )
    return rows.map(toProvider)
  }

  const list = (caller: Caller) =>
    withinReach(caller).filter(({ id }) => allows(caller.person.id, id))

  function toProvider({ kind, baseUrl, preset, keyStorage, ...row }: ProviderRow): Provider {
    const price = row.price === null ? null : (JSON.parse(row.price) as Price)
    const common = {
      ...row,
      vision: row.vision === 1,
      tools: row.tools === 1,
      private: row.private === 1,
      price,
    }
    return kind === 'built-in'
      ? { ...common, kind, file: resolve(home.models, baseUrl), locality: thisComputer }
      : { ...common, kind, baseUrl, preset, keyStorage, locality: localityOf({ baseUrl, ...row }) }
  }

  /** A downloaded file is stored by its place in the home, so that the home can move. */
  function whereabouts(provider: ProviderDraft) {
    if (provider.kind !== 'built-in') {
      return { baseUrl: provider.baseUrl, preset: provider.preset, keyStorage: provider.keyStorage }
    }
    const { file } = provider
    const baseUrl = isWithin(file, home.models) ? relative(home.models, file) : file
    return { baseUrl, preset: null, keyStorage: null }
  }

  function choose(caller: Caller, id: string | null): Provider {
    const chosen = list(caller).find((provider) => id === null || provider.id === id)
    if (chosen) return chosen

    if (id === null) throw noModel(caller)
    throw new CroftError('not_found', 'There is no provider with that id.', {
      remedy: 'List them with croft providers list.',
    })
  }

  function own(caller: Caller, id: string): Provider {
    const provider = choose(caller, id)
    if (provider.sharedBy === null) return provider

    throw new CroftError('forbidden', `Only the person who added "${provider.name}" can do that.`)
  }

  function agentsWith({ person }: Caller, id: string): string[] {
    const sql = `SELECT name FROM agents WHERE person_id = :person AND ${hasProvider} ORDER BY rowid`
    return store.all<{ name: string }>(sql, { id, person: person.id }).map(({ name }) => name)
  }

  /** Other people's agents are not counted: a refusal would tell of them. */
  function refuseIfChosen(caller: Caller, { id, name }: Provider): void {
    const agents = agentsWith(caller, id)
    if (agents.length === 0) return

    const named = allOf(agents)
    throw new CroftError('busy', `"${name}" cannot be removed, as it is a model of ${named}.`, {
      remedy: 'Choose another model for each of them first.',
    })
  }

  /** Who hears of a change to it: everyone (null) if it is shared, and else its person. */
  function audienceOf(id: string): string | null | undefined {
    return store.get<{ audience: string | null }>(
      `SELECT iif(role = 'owner' AND NOT private, NULL, person_id) AS audience
       FROM providers JOIN people ON people.id = person_id WHERE providers.id = ?`,
      id,
    )?.audience
  }

  /** `work` says whether it changed anything. Those who could see it before or after are told. */
  function change(id: string, work: () => boolean): void {
    store.transaction(() => {
      const before = audienceOf(id)
      if (!work()) return

      const audiences = [before, audienceOf(id)].filter((audience) => audience !== undefined)
      for (const audience of new Set(audiences.includes(null) ? [null] : audiences)) {
        events.record(audience, { type: 'providers.changed' })
      }
    })
  }

  return {
    withinReach,
    list,
    choose,
    own,
    requireChoice(caller, id) {
      if (agentsWith(caller, id).length === 0) choose(caller, id)
    },
    formerName(id) {
      const sql = 'SELECT shared_name AS name FROM providers WHERE id = ?'
      return store.get<{ name: string | null }>(sql, id)?.name ?? null
    },
    save(caller: Caller, provider: ProviderDraft) {
      const { id, name, kind, model, contextWindow, servedWindow, price } = provider
      const isShared = caller.person.role === 'owner' && !provider.private
      change(id, () => {
        store.run(
          `INSERT INTO providers (id, person_id, name, kind, base_url, model, context_window, vision,
                                  key_storage, created_at, preset, served_window, tools, price,
                                  private, shared_name)
           VALUES (:id, :personId, :name, :kind, :baseUrl, :model, :contextWindow, :vision,
                   :keyStorage, :now, :preset, :servedWindow, :tools, :price,
                   :private, :sharedName)
           ON CONFLICT (id) DO UPDATE SET
             name = :name, kind = :kind, base_url = :baseUrl, model = :model,
             context_window = :contextWindow, vision = :vision, key_storage = :keyStorage,
             preset = :preset, served_window = :servedWindow, tools = :tools, price = :price,
             private = :private, shared_name = coalesce(:sharedName, shared_name)`,
          {
            ...{ id, name, kind, model, contextWindow, servedWindow },
            ...whereabouts(provider),
            vision: Number(provider.vision),
            tools: Number(provider.tools),
            price: price && JSON.stringify(price),
            private: Number(!isShared),
            sharedName: isShared ? name : null,
            personId: caller.person.id,
            now: clock.now().toISOString(),
          },
        )
        return true
      })
      return choose(caller, id) as never
    },
    setServedWindow({ id }, tokens) {
      const sql = 'UPDATE providers SET served_window = ? WHERE id = ? AND served_window IS NOT ?'
      change(id, () => store.run(sql, tokens, id, tokens) > 0)
    },
    remove(caller, provider) {
      const { id } = provider
      change(id, () => {
        refuseIfChosen(caller, provider)
        const isStillChosen = store.get(`SELECT 1 FROM agents WHERE ${hasProvider}`, { id })
        const leaveItsName = `
          UPDATE providers SET removed = 1, name = '', base_url = '', model = '', key_storage = NULL
          WHERE id = ?`
        store.run(isStillChosen ? leaveItsName : 'DELETE FROM providers WHERE id = ?', id)
        return true
      })
    },
  }
}
