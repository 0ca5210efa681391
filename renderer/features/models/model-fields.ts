import {
  CroftError,
  limits,
  type ListedModel,
  type PresetId,
  type Price,
  type Provider,
  type ProviderKind,
  type ServerPreset,
} from '../../../main/contract/index.ts'

/** A provider as it is typed. A blank window or price is unknown. */
export interface ModelFields {
  name: string
  preset: PresetId | null
  kind: ProviderKind
  baseUrl: string
  model: string
  /** Empty keeps the stored key, and null removes it. */
  apiKey: string | null
  contextWindow: string
  inputPrice: string
  outputPrice: string
  cachedPrice: string
  /** Undefined leaves it to what is usual for the kind. */
  vision: boolean | undefined
  tools: boolean
  private: boolean
}

export interface FieldsProps {
  fields: ModelFields
  change: (changed: Partial<ModelFields>) => void
}

export function fieldsOf(provider: Provider | undefined): ModelFields {
  const server = provider?.kind === 'built-in' ? undefined : provider

  return {
    // A name that only repeats the model goes on following it.
    name: provider && provider.name !== provider.model ? provider.name : '',
    preset: server?.preset ?? null,
    kind: server?.kind ?? 'openai-compatible',
    baseUrl: server?.baseUrl ?? '',
    model: provider?.model ?? '',
    apiKey: '',
    vision: provider?.vision,
    tools: provider?.tools ?? true,
    private: provider?.private ?? false,
    ...figuresOf(provider),
  }
}

function figuresOf(model: ListedModel | undefined) {
  return {
    contextWindow: model?.contextWindow?.toString() ?? '',
    inputPrice: model?.price?.input.toString() ?? '',
    outputPrice: model?.price?.output.toString() ?? '',
    cachedPrice: model?.price?.cachedInput?.toString() ?? '',
  }
}

/** What was meant for one service, its key above all, must not travel to another. */
export function fieldsForServer(preset: Partial<ServerPreset> = {}): Partial<ModelFields> {
  const { id = null, kind = 'openai-compatible', baseUrl = '' } = preset
  return { preset: id, kind, baseUrl, apiKey: null, model: '', ...figuresOf(undefined) }
}

/** A listed model brings its window and price, and takes them along when it is replaced. */
export function fieldsForModel(
  model: string,
  before: ModelFields,
  listed: ListedModel[],
): Partial<ModelFields> {
  const [chosen, replaced] = [model, before.model].map((name) =>
    listed.find((other) => other.model === name),
  )
  return chosen || replaced ? { model, ...figuresOf(chosen) } : { model }
}

/** The settings that every provider has, built in or not. */
export function commonSettingsOf(fields: ModelFields): {
  name: string
  contextWindow: number | null
  tools: boolean
  private: boolean
} {
  const { name, model, contextWindow, tools } = fields

  return {
    name: name.trim() || model.trim().slice(0, limits.nameCharacters),
    contextWindow: contextWindow === '' ? null : Number(contextWindow),
    tools,
    private: fields.private,
  }
}

export function priceOf({ inputPrice, outputPrice, cachedPrice }: ModelFields): Price | null {
  if (inputPrice + outputPrice + cachedPrice === '') return null
  if (inputPrice === '' || outputPrice === '') {
    throw new CroftError('invalid_input', 'A price needs both its input and its output.', {
      remedy: 'Fill in both, or leave the whole price blank if it is unknown.',
    })
  }

  const cachedInput = cachedPrice === '' ? undefined : Number(cachedPrice)
  return { input: Number(inputPrice), output: Number(outputPrice), cachedInput }
}
