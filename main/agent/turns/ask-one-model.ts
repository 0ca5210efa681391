import { newId } from '../../base/ids.ts'
import { plural } from '../../base/text.ts'
import { CroftError, type Message, type Provider } from '../../contract/index.ts'
import type { Actor } from '../../guards/pipeline/index.ts'
import { type Completion, Overflow, type Progress } from '../../models/index.ts'
import type { CostCap } from '../../records/conversations/index.ts'
import { type Prompt, readInView, tokensInRequest } from '../context/index.ts'
import { meteredRequest } from './metered-request.ts'
import type { LiveTurn, TurnNeeds } from './needs.ts'
import { noteRecalled, reportRecallFailure } from './recalled.ts'
import { remark } from './remarks.ts'

export interface Asking {
  live: LiveTurn
  actor: Actor
  provider: Provider
  retries: number | undefined
}

const mostRefits = 3
/** How much of a refused prompt is tried next, when the refusal does not say what would fit. */
const shrinkTo = 0.7

/** Gets one reply from one model, and fits the prompt again if the model shows that it was too long. */
export async function askOneModel(
  needs: TurnNeeds,
  asking: Asking,
): Promise<{ prompt: Prompt; completion: Completion }> {
  const { live, actor, provider } = asking
  const { models, conversations, clock } = needs
  const errand = {
    caller: actor.caller,
    turnId: live.turn.id,
    purpose: 'reply' as const,
    provider,
    costCap: () => capOf(needs, live),
  }
  let window = await models.windows.current(provider, live.signal)
  let refusal: CroftError | undefined

  for (let refits = 0; ; refits++) {
    const screen = needs.door.screenFor(actor.caller)
    const { stored, isPartial } = readInView(
      conversations.messages,
      live.turn.thread,
      window,
      screen,
    )
    const prompt = await needs
      .compose({
        actor,
        provider,
        window,
        stored,
        isPartial,
        conversationId: live.turn.thread.id,
        recaller: live.recaller,
        now: clock.now(),
      })
      .catch((error: unknown) => {
        // With nothing left to cut, the server's own words say more than Croft's guess at a window.
        throw refusal && error instanceof CroftError && error.code === 'context_overflow'
          ? refusal
          : error
      })
    reportFitting(needs, live, prompt, stored)
    reportRecallFailure(needs, live, prompt, stored)

    live.isWithheld = needs.gate.policyOf(actor.caller) === 'strict'
    live.isGoverned = await hasEntries(needs, actor)

    try {
      const completion = await meteredRequest(
        needs,
        errand,
        prompt.request,
        progressOf(needs, asking),
      )
      refuseIfCutUnannounced(needs, asking, prompt, completion)
      if (refusal && window !== null) models.windows.learn(provider, window)
      noteRecalled(live, prompt)
      return { prompt, completion }
    } catch (error) {
      if (!(error instanceof Overflow) || refits === mostRefits) throw error
      refusal = error
      window = smallerWindow(window, error.window, tokensInRequest(prompt.request))
      live.draft = null
      live.hasReportedFitting = false
    }
  }
}

function capOf({ conversations, meter }: TurnNeeds, { turn }: LiveTurn): CostCap | undefined {
  const cap = conversations.errandOf(turn.thread.id)?.costCap
  return cap && { ...cap, spent: cap.spent + meter.ofTurn(turn.id).knownCost }
}

/** The named window, unless the prompt was already fitted to it: then the estimate was too low. */
function smallerWindow(
  current: number | null,
  named: number | undefined,
  sentTokens: number,
): number {
  if (named !== undefined && named < (current ?? Infinity)) return named
  return Math.floor(Math.min(current ?? Infinity, sentTokens) * shrinkTo)
}

/** Ollama drops the start of a prompt that is too long and still answers. That reply is not used. */
function refuseIfCutUnannounced(
  needs: TurnNeeds,
  { live, provider }: Asking,
  prompt: Prompt,
  { usage }: Completion,
): void {
  const read = usage.inputTokens
  // Croft's own engine refuses what does not fit, and its count is exact.
  if (provider.kind === 'built-in' || read === null) return
  if (
    !needs.wasCutUnannounced(
      `${live.turn.thread.id} ${provider.id} ${provider.model}`,
      prompt,
      read,
    )
  )
    return

  const sent = Math.round(tokensInRequest(prompt.request) / 100) * 100
  const gap = `"${provider.name}" read only ${read.toLocaleString('en')} of about ${plural(sent, 'token')} sent: its window truncated the prompt.`
  const remedy = 'Give the model a larger window on its server.'
  live.draft = null
  remark(needs, live.turn.thread, 'fitted', `${gap} That reply was set aside. ${remedy}`)
  throw Object.assign(new Overflow('context_overflow', gap, { remedy }), { window: read })
}

/** Once a turn at most, and only when there is something new to say. */
function reportFitting(
  needs: TurnNeeds,
  live: LiveTurn,
  { fitting }: Prompt,
  stored: Message[],
): void {
  if (fitting === undefined || live.hasReportedFitting) return
  live.hasReportedFitting = true

  const remarks = stored.flatMap(({ blocks }) => blocks).filter((block) => block.type === 'remark')
  if (remarks.findLast(({ kind }) => kind === 'fitted')?.text === fitting) return
  remark(needs, live.turn.thread, 'fitted', fitting)
}

function hasEntries({ governed }: TurnNeeds, { caller }: Actor): Promise<boolean> {
  return governed.inForce(caller).then(
    (canons) => canons.some(({ entries }) => entries.size > 0),
    // Entries that cannot be read may be there, and the gate reports the cause with its ruling.
    () => true,
  )
}

function progressOf({ events }: TurnNeeds, { live, retries }: Asking): Progress {
  const { id: conversationId, personId } = live.turn.thread
  return {
    signal: live.signal,
    retries,
    onDelta(channel, text) {
      const draft = (live.draft ??= { id: newId(), text: '', reasoning: '' })
      const delta = {
        conversationId,
        draftId: draft.id,
        channel,
        offset: draft[channel].length,
        text,
        ...(live.isGoverned && { isGoverned: true }),
      }
      draft[channel] += text
      live.activity = channel === 'text' ? 'speaking' : 'thinking'
      if (!live.isWithheld) events.announce(personId, { type: 'turn.delta', ...delta })
    },
    onStrain(strain) {
      live.activity = 'straining'
      live.draft = null
      events.record(personId, { type: 'turn.strain', conversationId, ...strain })
    },
  }
}
