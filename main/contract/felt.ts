import { z } from 'zod'
import type { Method } from './method.ts'
import { asPercent } from './phrases.ts'

const posture = z.enum([
  'idle',
  'alert',
  'thinking',
  'processing',
  'straining',
  'yawning',
  'listening',
  'speaking',
])
export type Posture = z.infer<typeof posture>

export const paletteNames = ['croft', 'dawn', 'meadow', 'tide', 'heather', 'ember', 'dusk'] as const
const palette = z.enum(paletteNames)
export type PaletteName = z.infer<typeof palette>

const atmosphere = z.object({
  posture,
  palette,
  /** False while the palette follows the posture. */
  isChosen: z.boolean(),
})
export type Atmosphere = z.infer<typeof atmosphere>

const energy = z.object({
  /** Generative tasks over all live ones. Null where there are none. */
  balance: z.number().nullable(),
  generative: z.int(),
  consumptive: z.int(),
})
export type Energy = z.infer<typeof energy>

const mood = z.object({
  /** Both are null until two inputs are known. */
  word: z.enum(['at ease', 'steady', 'strained', 'worn']).nullable(),
  ease: z.number().nullable(),
  inputs: z.array(
    z.object({
      name: z.string(),
      /** From 0 to 1; null if unknown. */
      burden: z.number().nullable(),
      weight: z.number(),
      basis: z.string(),
    }),
  ),
})
export type Mood = z.infer<typeof mood>

const felt = z.object({
  /** How much of the window its last prompt took. Null where the window is not known. */
  pressure: z.number().nullable(),
  energy,
  mood,
  atmosphere,
})
export type Felt = z.infer<typeof felt>

const agent = z.string()

export const feltMethods = {
  'felt.read': {
    summary: "An agent's pressure, energy, mood, posture and atmosphere, each apart.",
    access: 'person',
    input: z.object({ agent }),
    output: felt,
  },
  'atmosphere.read': {
    summary: "An agent's posture, and the palette that the window takes from it.",
    access: 'person',
    input: z.object({ agent }),
    output: atmosphere,
  },
  'atmosphere.choose': {
    summary: "Chooses an agent's palette. With null it follows the posture.",
    access: 'person',
    input: z.object({ agent, palette: palette.nullable() }),
    output: atmosphere,
  },
} as const satisfies Record<string, Method>

export function describeFelt({ pressure, energy, mood, atmosphere }: Felt): string {
  const percent = (share: number | null) => (share === null ? 'unknown' : asPercent(share))
  const tasks = `${energy.generative} generative and ${energy.consumptive} consumptive tasks`
  return [
    `pressure: ${percent(pressure)} (how full the latest conversation is)`,
    `energy: ${percent(energy.balance)} (${tasks})`,
    `posture: ${atmosphere.posture}`,
    `atmosphere: ${atmosphere.palette}, ${atmosphere.isChosen ? 'chosen' : 'following the posture'}`,
    `mood: ${mood.word ?? 'unknown'}, composed of these burdens:`,
    ...mood.inputs.map(({ name, burden, basis }) => `- ${name}: ${percent(burden)}. ${basis}.`),
  ].join('\n')
}
