import type { Caller, Handlers } from '../../../base/caller.ts'
import { CroftError, type Parsed } from '../../../contract/index.ts'
import type { Providers } from '../../providers.ts'
import type { Timeouts } from '../../timeouts.ts'
import { originOf } from '../http/addresses.ts'
import type { Connection, Lookup } from '../http/connection.ts'
import type { ApiKeys } from '../keys/api-keys.ts'
import { pastedKey, refuseMisplacedKey } from '../keys/pasted-keys.ts'
import { listPresets, presetAt, presetOf } from '../presets.ts'
import { discover } from './discovery.ts'
import { within } from './inquire.ts'
import { survey } from './survey.ts'

export type InquiryHandlers = Handlers<`providers.${'presets' | 'discover' | 'models'}`>

type Asked = Parsed<'providers.models'>

export function inquiryHandlers(parts: {
  providers: Providers
  keys: ApiKeys
  lookup: Lookup
  timeouts: Timeouts
  usualAddresses: string[]
}): InquiryHandlers {
  const { providers, keys, lookup, timeouts, usualAddresses } = parts

  function byAddress({ baseUrl, kind, apiKey }: Asked): Connection {
    if (baseUrl === undefined) {
      throw new CroftError('invalid_input', 'No server was named.', {
        remedy: 'Give the id of a provider, or a baseUrl.',
      })
    }
    const key = pastedKey(apiKey) ?? null
    refuseMisplacedKey({ baseUrl }, key)

    const preset = presetAt(baseUrl)
    kind ??= presetOf({ preset })?.kind ?? 'openai-compatible'
    return { provider: { name: new URL(baseUrl).host, kind, baseUrl, preset }, key, lookup }
  }

  /** The other fields stand for changes that are not saved yet. Only its own person may ask. */
  async function byId(id: string, asked: Asked, caller: Caller): Promise<Connection> {
    const stored = providers.own(caller, id)
    if (stored.kind === 'built-in') {
      throw new CroftError('invalid_input', `"${stored.name}" is a file, with no server to ask.`, {
        remedy: 'Give the id of a server, or a baseUrl.',
      })
    }

    const { baseUrl = stored.baseUrl, kind = stored.kind } = asked
    const given = byAddress({ ...asked, baseUrl, kind })
    if (originOf({ baseUrl }) !== originOf(stored)) return given

    const key = given.key ?? (await keys.read(stored))
    return { provider: { ...stored, baseUrl, kind }, key, lookup }
  }

  return {
    'providers.presets': () => ({ presets: listPresets() }),

    'providers.discover': ({ addresses = usualAddresses }) =>
      discover(addresses, { lookup, milliseconds: timeouts.glanceMs }),

    async 'providers.models'(asked, caller) {
      const connection =
        asked.id === undefined ? byAddress(asked) : await byId(asked.id, asked, caller)
      const { models, listFailure } = await within(
        connection,
        { milliseconds: timeouts.listMs },
        (signal) => survey(connection, signal),
      )
      if (listFailure) throw listFailure
      return { models }
    },
  }
}
