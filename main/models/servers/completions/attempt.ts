import type { LanguageModelV4FinishReason, LanguageModelV4StreamPart } from '@ai-sdk/provider'
import { isObject } from '../../../base/json.ts'
import { CroftError, limits } from '../../../contract/index.ts'
import { dialects } from '../dialects.ts'
import { presetOf } from '../presets.ts'
import { createExchange, type Exchange, isJson } from './exchange.ts'
import type { ModelConnection } from '../http/connection.ts'
import * as faults from '../http/faults.ts'
import { toPrompt, toTools } from './prompt.ts'
import { gatherReply } from './reply.ts'
import { meterUsage } from './reported-usage.ts'
import type { Completion, ModelRequest, Progress, ReplyBlock } from '../../requests.ts'
import type { Timeouts } from '../../timeouts.ts'

export interface Answer extends Completion {
  /** False where the server sent the reply in one piece. */
  streamed: boolean
}

interface Watcher extends Pick<Progress, 'signal' | 'onDelta'> {
  /** Once this holds, Croft hangs up and takes the reply as truncated. */
  hasEnough?: () => boolean
}

/** How a stream ended. */
interface Ending {
  reason?: LanguageModelV4FinishReason
  chunks: number
  /** Whether the arguments of some call never began. */
  hasBareCall?: true
}

const hungUp: LanguageModelV4FinishReason = { unified: 'length', raw: 'length' }

/** One request to the model. */
export async function attemptCompletion(
  connection: ModelConnection,
  request: ModelRequest,
  progress: Watcher,
  timeouts: Timeouts,
): Promise<Answer> {
  const { firstOutputMs, withheldCallMs } = timeouts
  const silenceMs = presetOf(connection.provider)?.withholdsCalls
    ? withheldCallMs
    : timeouts.silenceMs
  const hangUp = new AbortController()
  const signal = AbortSignal.any([progress.signal, hangUp.signal])
  const giveUpAfter = (milliseconds: number, how: string) =>
    setTimeout(() => hangUp.abort(faults.tooSlow(connection, how, milliseconds)), milliseconds)
  let watchdog = giveUpAfter(firstOutputMs, 'did not begin to answer in')

  try {
    const exchange = createExchange(connection, signal)
    const reply = gatherReply(connection, (channel, text) => progress.onDelta(channel, text))
    const meter = meterUsage()

    const parts = streamParts(connection, request, exchange)
    const ending = await follow(connection, parts, progress.hasEnough, (part) => {
      signal.throwIfAborted()
      reply.take(part)
      if (part.type === 'raw') meter.take(part.rawValue)
      // Only output counts as life: a proxy can send keep-alives for a model that has died.
      if (!('delta' in part)) return
      clearTimeout(watchdog)
      watchdog = giveUpAfter(silenceMs, 'stopped in the middle of its reply for')
    })

    signal.throwIfAborted()
    const outcome = conclude(connection, reply.end(), ending, exchange)
    return { ...outcome, usage: meter.end(), streamed: !isJson(exchange.opening) }
  } catch (error) {
    signal.throwIfAborted()
    throw error
  } finally {
    clearTimeout(watchdog)
    hangUp.abort()
  }
}

async function* streamParts(
  connection: ModelConnection,
  request: ModelRequest,
  exchange: Exchange,
): AsyncGenerator<LanguageModelV4StreamPart> {
  const { provider, key } = connection
  const dialect = dialects[provider.kind]
  const settings = { baseURL: provider.baseUrl, apiKey: key ?? '', fetch: exchange.fetch }
  const client = await dialect.openClient(provider.model, settings)
  const options = {
    ...dialect.callOptions(provider),
    prompt: toPrompt(request, provider),
    tools: toTools(request.tools),
    includeRawChunks: true,
  }

  try {
    const { stream } = await client.doStream(options)
    yield* stream
  } catch (error) {
    if (error instanceof CroftError) throw error
    if (exchange.broke) throw faults.cutOff(connection)
    throw faults.unreadable(connection, error)
  }
}

/** Reads to the end of the stream, and fails at the first error inside it. */
async function follow(
  connection: ModelConnection,
  parts: AsyncIterable<LanguageModelV4StreamPart>,
  hasEnough: Watcher['hasEnough'],
  take: (part: LanguageModelV4StreamPart) => void,
): Promise<Ending> {
  const ending: Ending = { chunks: 0 }
  let characters = 0

  for await (const part of parts) {
    if (part.type === 'raw') {
      ending.chunks++
      if (faults.isComplaint(part.rawValue)) {
        throw faults.refused(connection, { body: JSON.stringify(part.rawValue) })
      }
    }
    if (part.type === 'error' && !isMissingFinish(part.error)) {
      throw faults.unreadable(connection, part.error)
    }
    if (part.type === 'tool-call' && part.input.trim() === '') ending.hasBareCall = true
    if (part.type === 'finish') ending.reason ??= part.finishReason

    if ('delta' in part) characters += part.delta.length
    if (characters > limits.messageCharacters) throw faults.endless(connection)
    take(part)
    if (hasEnough?.()) return { ...ending, reason: hungUp }
  }
  return ending
}

/** The SDK's complaint that no finish reason came. `conclude` judges that for itself. */
function isMissingFinish(error: unknown): boolean {
  return error instanceof Error && error.message.endsWith('ended without a finish reason.')
}

function conclude(
  connection: ModelConnection,
  gathered: ReplyBlock[],
  { reason, chunks, hasBareCall }: Ending,
  { opening, sawDone, broke, oversized }: Exchange,
): Omit<Completion, 'usage'> {
  if (oversized) throw faults.endless(connection)

  const hadOtherContent = /^(?!data|event|:)\S/.test(opening)
  if (chunks === 0 && broke && isJson(opening)) throw faults.cutOff(connection)
  if (chunks === 0 && hadOtherContent) throw faults.notAStream(connection, opening)

  // Some servers give no reason, or an empty one, and end with the closing line alone.
  const finished = reason?.raw
    ? true
    : sawDone && !hasBareCall && !gathered.some(hasUnreadableInput)
  if (!finished) throw faults.cutOff(connection)
  if (reason?.raw && /error|abort|insufficient/i.test(reason.raw)) {
    throw faults.cutOff(connection)
  }
  if (reason?.unified === 'content-filter' && reason.raw !== 'stop') {
    throw faults.filtered(connection)
  }

  const truncated = reason?.unified === 'length'
  if (truncated && gathered.length === 0) throw faults.noRoomToAnswer(connection)
  const blocks = truncated ? gathered.filter((block) => !mayBeHalfACall(block)) : gathered
  if (blocks.every(({ type }) => type === 'reasoning')) throw faults.empty(connection, truncated)
  return { blocks, truncated }
}

function hasUnreadableInput(block: ReplyBlock): boolean {
  return block.type === 'tool_call' && !isObject(block.input)
}

/** A call that was cut before its arguments began looks like one that has none. */
function mayBeHalfACall(block: ReplyBlock): boolean {
  if (block.type !== 'tool_call') return false
  return !isObject(block.input) || Object.keys(block.input).length === 0
}
