import type { Agent, PromptBuilder, PromptPreset, Provider } from '../../contract/index.ts'
import { runsLocally } from '../../models/index.ts'

/** How a prompt is shaped. Every builder starts from the same identity load. */
export interface Builder {
  title: string
  summary: string
  /** The tools that it offers, if they are switched on. Absent: all of them. */
  tools?: string[]
  /** Whether it tells of the household: the shared vault, the machine and its folders. */
  household: boolean
  /**
   * Whether the facts ride on the newest message. At the end of the system prompt, the changing
   * time would make a local model read the whole conversation again on every turn.
   */
  factsComeLast: (provider: Provider) => boolean
}

const everydayTools = ['soul_vault', 'Read', 'Write', 'Edit']

export const builders: Record<PromptBuilder, Builder> = {
  full: {
    title: 'Full',
    summary: 'Its memory, the shared memory and every tool.',
    household: true,
    factsComeLast: () => false,
  },
  local: {
    title: 'Local model',
    summary: 'Fewer tools, and an order that lets a model on your own machine reuse its cache.',
    tools: [
      ...everydayTools,
      'Glob',
      'Grep',
      'Bash',
      'BashOutput',
      'KillShell',
      'WebFetch',
      'body',
      'schedule',
    ],
    household: true,
    factsComeLast: () => true,
  },
  mini: {
    title: 'Small window',
    summary: 'Only the main tools, to leave room for memory and the conversation.',
    tools: everydayTools,
    household: true,
    factsComeLast: runsLocally,
  },
  guest: {
    title: 'Guest',
    summary: 'Its own memory alone: no shared notes, file tools or facts about this machine.',
    tools: ['soul_vault'],
    household: false,
    factsComeLast: runsLocally,
  },
}

export const automatic = {
  title: 'Automatic',
  summary: 'Follows the model: small window, local model, or else full.',
}

export interface Preset {
  title: string
  summary: string
  /** The groups of notes that are carried as text, where they fit. */
  carries: ('core' | 'index')[]
  /** Of the room that the tools and the reply leave. */
  share: number
}

export const presets: Record<PromptPreset, Preset> = {
  standard: {
    title: 'Standard',
    summary: 'Core and index notes as text.',
    carries: ['core', 'index'],
    share: 0.6,
  },
  lean: {
    title: 'Lean',
    summary: 'Core notes as text, in half the room. Index notes as pointers.',
    carries: ['core'],
    share: 0.3,
  },
  voice: {
    title: 'Voice only',
    summary: 'Voice and instructions as text. All other notes as pointers.',
    carries: [],
    share: 0,
  },
}

const smallWindow = 6000

export function builderFor(
  choice: Agent['promptBuilder'],
  provider: Provider,
  window: number | null,
): PromptBuilder {
  if (choice !== 'auto') return choice
  if (window !== null && window < smallWindow) return 'mini'
  return runsLocally(provider) ? 'local' : 'full'
}
