import { isDeepStrictEqual } from 'node:util'
import type { Caller } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import { newId } from '../../base/ids.ts'
import { CroftError, type Parsed, type Price, type ServerProvider } from '../../contract/index.ts'
import { originOf } from './http/addresses.ts'
import type { ApiKeys } from './keys/api-keys.ts'
import { dialects } from './dialects.ts'
import { pastedKey, refuseMisplacedKey } from './keys/pasted-keys.ts'
import type { Providers } from '../providers.ts'
import { impliedPrice, presetAt } from './presets.ts'
import { localityOf } from '../locality.ts'

/** Changes to a server's row and its key. They take two steps, so the caller lets none overlap. */
export interface ServerChanges {
  add(input: Parsed<'providers.add'>, caller: Caller): Promise<ServerProvider>
  update(
    before: ServerProvider,
    input: Parsed<'providers.update'>,
    caller: Caller,
  ): Promise<ServerProvider>
  forget(provider: ServerProvider): Promise<void>
}

export function createServerChanges(providers: Providers, keys: ApiKeys): ServerChanges {
  async function add(input: Parsed<'providers.add'>, caller: Caller): Promise<ServerProvider> {
    const { name, kind, baseUrl, model, contextWindow = null, preset = presetAt(baseUrl) } = input
    const { price = impliedPrice({ preset, baseUrl, model }) } = input
    const { vision = dialects[kind].seesImagesByDefault, tools = true } = input
    const draft = {
      id: newId(),
      name,
      kind,
      baseUrl,
      model,
      contextWindow,
      servedWindow: null,
      vision,
      tools,
      preset,
      price,
      private: input.private ?? false,
    }
    const key = pastedKey(input.apiKey)
    refuseMisplacedKey(draft, key)

    const keyStorage = key ? await keys.write(draft, key) : null
    const provider = { ...draft, keyStorage, locality: localityOf(draft), sharedBy: null }
    try {
      return providers.save(caller, provider)
    } catch (error) {
      await keys.discardStray(provider)
      throw error
    }
  }

  async function update(before: ServerProvider, input: Parsed<'providers.update'>, caller: Caller) {
    const after = withChanges(before, input)
    const key = input.apiKey === null ? null : pastedKey(input.apiKey)
    refuseMisplacedKey(after, key === undefined ? await keyKept(before, after) : key)

    if (key !== undefined) after.keyStorage = key ? await keys.write(after, key) : null
    const saved = providers.save(caller, after)

    if (key === null) await forgetKey(before, 'no longer uses its key')
    else if (!sharesKeyEntry(before, after)) await keys.discardStray(before)
    return saved
  }

  /** The stored key, where it is about to be used with a new address. */
  async function keyKept(before: ServerProvider, after: ServerProvider): Promise<string | null> {
    if (before.keyStorage === null || before.baseUrl === after.baseUrl) return null
    if (originOf(before) === originOf(after)) return keys.read(before)

    throw new CroftError(
      'invalid_input',
      `The key of "${before.name}" was given for ${originOf(before)}, and is not sent anywhere else.`,
      { remedy: 'Give a key along with the new address, or remove the key. Nothing was changed.' },
    )
  }

  /** Comes after the row's change, so that a lost keychain cannot make a provider permanent. */
  async function forgetKey(provider: ServerProvider, outcome: string): Promise<void> {
    try {
      await keys.remove(provider)
    } catch (error) {
      const { code, message } = toCroftError(error)
      const account = `"${provider.name}" ${outcome}, but the key could not be deleted: ${message}`
      throw new CroftError(code, account, { remedy: 'Delete it by hand, or revoke it.' })
    }
  }

  return { add, update, forget: (provider) => forgetKey(provider, 'is removed') }
}

function withChanges(
  provider: ServerProvider,
  changes: Parsed<'providers.update'>,
): ServerProvider {
  const {
    name = provider.name,
    kind = provider.kind,
    baseUrl = provider.baseUrl,
    model = provider.model,
    contextWindow = provider.contextWindow,
    vision = provider.vision,
    tools = provider.tools,
    preset = originOf({ baseUrl }) === originOf(provider) ? provider.preset : presetAt(baseUrl),
  } = changes
  // What a test found holds only for the model that it tested.
  const isSame = baseUrl === provider.baseUrl && model === provider.model
  const servedWindow = isSame ? provider.servedWindow : null
  const changed = {
    ...provider,
    name,
    kind,
    baseUrl,
    model,
    contextWindow,
    servedWindow,
    vision,
    tools,
    preset,
    private: changes.private ?? provider.private,
  }

  const stated = changes.price === undefined ? priceKept(provider, changed) : changes.price
  return { ...changed, price: stated ?? impliedPrice(changed) }
}

/** A price that a person stated holds for that model on that server. An implied one is not kept. */
function priceKept(before: ServerProvider, after: ServerProvider): Price | null {
  const isSame = originOf(before) === originOf(after) && before.model === after.model
  return isSame && !isDeepStrictEqual(before.price, impliedPrice(before)) ? before.price : null
}

function sharesKeyEntry(one: ServerProvider, other: ServerProvider): boolean {
  return one.keyStorage === other.keyStorage && originOf(one) === originOf(other)
}
