import { foldCase } from '../../base/text.ts'
import { type AgentStanding, isAdult, type ReachLevel, type Role } from '../../contract/index.ts'

// Who reaches what. Everything here is pure: the door enforces it, and the access page shows it.

/** A person, or one of their agents. */
export interface Reader {
  personId: string
  role: Role
  agent?: { id: string; standing: AgentStanding; grantedVaults: number[] }
}

export interface Holding {
  id: number
  kind: 'agent' | 'shared'
  personId: string
  agentId: string | null
  /** Whether its agent is a steward. */
  isHidden: boolean
}

export interface Reach {
  level: ReachLevel
  reason: string
}

const reach = (level: ReachLevel, reason: string): Reach => ({ level, reason })

/** The one rule of visibility. An unknown reader reaches nothing. */
export function reachOf(reader: Reader | undefined, vault: Holding): Reach {
  if (!reader) return reach('none', 'Not part of this household.')
  if (vault.kind === 'shared') return reachOfShared(reader)

  const { agent } = reader
  if (!agent) {
    return vault.personId === reader.personId
      ? reach('write', 'It belongs to their own agent.')
      : reach('none', 'It belongs to another person.')
  }

  if (vault.agentId === agent.id) return reach('write', 'It is its own memory.')
  if (vault.isHidden) return reach('none', "A steward's vault is hidden from other agents.")
  if (agent.standing !== 'steward') return reach('none', 'It belongs to another agent.')
  return agent.grantedVaults.includes(vault.id)
    ? reach('read', 'Granted to this steward, which never writes it.')
    : reach('none', 'Not granted to this steward.')
}

function reachOfShared({ role, agent }: Reader): Reach {
  if (role === 'guest') return reach('none', 'Guests and their agents do not reach it.')
  if (agent?.standing === 'guest') return reach('read', 'A guest agent writes only its own vault.')
  if (!isAdult(role))
    return reach('write', 'Changes to what all agents are told wait for an adult.')
  return agent
    ? reach('write', "A change needs its person's yes.")
    : reach('write', 'It belongs to the household.')
}

export const instructionsPath = 'instructions.md'
/** In the shared vault, the folder of the notes that household agents have in common. */
export const householdNotes = 'agents/'

/** In any vault, the folder of facts, decisions, rejected ideas and rules. */
export const governedFolder = 'governed/'

export function isGoverned(path: string): boolean {
  return foldCase(path).startsWith(governedFolder)
}

/** Whether everyone's prompts carry the shared note at this path, if only as a pointer. */
export function isInEveryPrompt(path: string): boolean {
  return /^(core|index|skills)\//.test(foldCase(path))
}

/**
 * Those who alone change a note, if this writer is not one of them. The writer reaches the vault,
 * so their change becomes a proposal.
 */
export function reservedFor(
  writer: { role: Role; isAgent: boolean },
  { kind }: Pick<Holding, 'kind'>,
  path: string,
): 'people' | 'adults' | undefined {
  const folded = foldCase(path)
  const isShared = kind === 'shared'
  const isPeopleOnly =
    folded === instructionsPath ||
    isGoverned(path) ||
    (isShared && folded.startsWith(householdNotes))

  if (isShared && !isAdult(writer.role) && (isPeopleOnly || isInEveryPrompt(path))) return 'adults'
  return writer.isAgent && isPeopleOnly ? 'people' : undefined
}
