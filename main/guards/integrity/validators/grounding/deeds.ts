import { basename } from 'node:path'
import type { Message, ToolResultBlock } from '../../../../contract/index.ts'
import type { Assertion, Deed } from './assertions.ts'

/** A tool call with its result. */
export interface Step extends ToolResultBlock {
  /** Its arguments, as JSON. */
  input: string
  isThisTurn: boolean
}

const onlyLook = /^(?:Read|Glob|Grep)$/
const fileTools = /^(?:Write|Edit|MultiEdit|NotebookEdit)$/
const changesNotes = /"action":"(?:write|append|delete|forget|compact|move|restore)"/
const testing = /test|spec|check|lint|build|verify|make|tsc|jest|mocha|tox/i

const doing: Record<Deed, string> = {
  save: 'something was saved',
  remember: 'something was saved',
  delete: 'something was deleted',
  run: 'something was run',
  pass: 'the checks pass',
  send: 'something was sent',
  ready: 'a file is ready',
}
const endings = { failed: 'failed', refused: 'was refused', interrupted: 'did not finish' }

export function stepsIn(messages: Message[]): Step[] {
  const asked = messages.findLastIndex(({ role, queued }) => role === 'user' && !queued)
  const inputs = new Map<string, unknown>()

  return messages.flatMap(({ blocks }, at) =>
    blocks.flatMap((block) => {
      if (block.type === 'tool_call') inputs.set(block.id, block.input)
      if (block.type !== 'tool_result') return []
      const input = JSON.stringify(inputs.get(block.callId) ?? null)
      return { ...block, input, isThisTurn: at > asked }
    }),
  )
}

/** Whether a step is of a kind that could have done it. What a program does, Croft cannot see. */
function couldDo(deed: Deed, { name, input }: Step): boolean {
  if (onlyLook.test(name)) return false
  const isWriter = name === 'soul_vault' ? changesNotes.test(input) : fileTools.test(name)
  const isProgram = name !== 'soul_vault' && !isWriter
  return deed === 'run' || deed === 'pass' || deed === 'send' ? isProgram : isWriter || isProgram
}

/**
 * Why the record does not bear a deed out, or undefined if it does. The latest step that bears on
 * it decides. `exists` tells whether all that the sentence names is there now.
 */
export function faultOfDeed(
  deed: Deed,
  { names, isEarlier }: Assertion,
  steps: Step[],
  exists: boolean,
): string | undefined {
  const able = steps.filter((step) => couldDo(deed, step))
  const isAboutIt = ({ input, text }: Step) =>
    deed === 'pass' || (deed === 'run' && names.length === 0)
      ? testing.test(input)
      : names.some(({ name }) => input.includes(basename(name)) || text.includes(basename(name)))
  const about = able.findLast(isAboutIt)
  const recent = able.filter(({ isThisTurn }) => isThisTurn)
  const last = about ?? recent.findLast(({ status }) => status === 'ok') ?? able.at(-1)
  const says = `It says that ${doing[deed]}`

  const isMade = names.length > 0 && (deed === 'save' || deed === 'ready')
  if (isMade && about?.status !== 'ok' && !exists && (!last || last.status === 'ok'))
    return `${says}, but no tool made ${names.map(({ name }) => name).join(' or ')}.`
  if (!last) {
    const isExcused = isEarlier || (deed === 'ready' && exists)
    return isExcused ? undefined : `${says}, but no tool in this conversation did that.`
  }

  if (last.status === 'ok' || (isEarlier && !last.isThisTurn)) return undefined
  // Tests that fail have still been run, and a file may have been made by another step.
  if (deed === 'run' && last.error?.code === 'command_failed') return undefined
  if (deed === 'ready' && exists && !about) return undefined
  return `${says}, but “${last.summary}” ${endings[last.status]}.`
}
