import { Tokenizer } from '@huggingface/tokenizers'
import type { Reading } from '../protocol.ts'

export interface Tokens {
  ids: number[]
  /** Which of the two texts each token belongs to. */
  segments: number[]
}

/** More than a token ever averages. The rest of a text is cut before it costs any time. */
const charactersPerToken = 16

/** Cuts texts to the window, and keeps the marks that close them. */
export function createTokeniser(definition: object, window: number): (reading: Reading) => Tokens {
  const tokenizer = new Tokenizer(definition, {})
  const { post_processor: marker, model } = tokenizer
  if (!marker || !model) throw new Error('its tokenizer is not whole')

  const piecesOf = (text: string) =>
    tokenizer.tokenize(text.slice(0, window * charactersPerToken).toWellFormed())

  return (reading) => {
    const [first = [], second] = reading.map(piecesOf)
    const room = window - marker([], second && [], true).tokens.length
    const kept = first.slice(0, Math.max(Math.floor(room / 2), room - (second?.length ?? 0)))
    const { tokens, token_type_ids } = marker(kept, second?.slice(0, room - kept.length), true)

    return {
      ids: tokens.map((token) => tokenizer.token_to_id(token) ?? model.unk_token_id ?? 0),
      segments: token_type_ids ?? tokens.map(() => 0),
    }
  }
}
