import type { Subject } from '../../../contract/index.ts'
import type { Author, ConsentItem } from '../../workflows/index.ts'
import { prepareBlock } from './block.ts'
import type { ActiveCheck, Book, Observation } from './book.ts'
import { createEditing } from './editing.ts'
import type { Source } from './evidence-reader.ts'
import { claimsOn, createListing, toCheck } from './listing.ts'
import { type BookNeeds, createParts } from './parts.ts'
import { addStatement } from './statements.ts'
import { newestFirst } from './status.ts'

export type { BookNeeds } from './parts.ts'
export { objectionToAgentsCheck } from './sealed-graders.ts'

export function createBook(needs: BookNeeds): Book {
  const parts = createParts(needs)
  const { rows, reader, writer, todos } = parts
  const listeners: Parameters<Book['onNewChecks']>[0][] = []

  async function afterNewChecks(author: Author, subjects: Subject[]): Promise<void> {
    for (const subject of subjects)
      for (const listener of listeners) await listener(author, subject)
  }

  function checksOn(personId: string, subject: Subject): ActiveCheck[] {
    return rows.claimsOn(personId, subject).flatMap((claim) =>
      rows.checksOf(claim.line).map((check) => ({
        ...toCheck(check),
        claimId: claim.id,
        claimText: claim.text,
        agentId: check.agentId,
      })),
    )
  }

  function sourcesOf({ id, claimId }: ActiveCheck, { subject }: Observation): Source[] {
    return reader.sourcesOf(claimId, subject).filter(({ checkId }) => checkId === id)
  }

  function hasEvidence(check: ActiveCheck, observation: Observation): boolean {
    const { occasion, path, order, isResumed } = observation
    return sourcesOf(check, observation)
      .flatMap((source) => reader.from(source, occasion, path) ?? [])
      .some((piece) => !isResumed || piece.order >= order)
  }

  return {
    checksOn,
    claimsOn: (personId, subject, active) => claimsOn(parts, personId, subject, active),
    hasClaims: (personId, subject) => rows.claimsOn(personId, subject).length > 0,
    hasSeen: (...what) => hasEvidence(...what) || todos.wasAsked(...what),
    openTodo: (check, observation) => todos.open(check, observation),
    showTodos: (shown) => todos.show(shown),
    onNewChecks: (listener) => void listeners.push(listener),

    authoring: {
      ...createListing(parts),
      ...createEditing(parts, afterNewChecks),
      'evidence.add': async (said, author) => ({ id: await addStatement(parts, said, author) }),
    },

    subjectsOf(personId, id) {
      const row = rows.claim(id) ?? rows.check(id)
      return row?.personId === personId ? rows.subjectsOf(row.line) : []
    },

    prepare: (author, subject, block, catalogue) =>
      prepareBlock({ ...parts, author, subject, catalogue }, block),

    agentsChecks(personId, subjects) {
      const checks = subjects.flatMap((subject) => checksOn(personId, subject))
      const items = checks.flatMap((check) => consentItemOf(check) ?? [])
      return [...new Map(items.map((item) => [item.key, item])).values()]
    },

    newestOf(check, observation) {
      const { hash } = observation.version
      const heads = sourcesOf(check, observation)
        .flatMap((source) => reader.newest(source, hash) ?? [])
        .sort(newestFirst)
      const newest = heads.find(({ versionHash }) => versionHash === hash) ?? heads[0]
      if (!newest) return undefined

      const { versionHash, versionNumber, instrument, at, occasion } = newest
      return { version: { hash: versionHash, number: versionNumber }, instrument, at, occasion }
    },

    record(check, observation, finding) {
      if (hasEvidence(check, observation)) return false
      writer.found(check.claimId, check.id, observation, finding)
      return true
    },
  }
}

/** Undefined for a person's check, and for an external one, which runs nothing. */
export function consentItemOf(check: ActiveCheck): ConsentItem | undefined {
  const { id, agentId, type, config, claimText } = check
  if (agentId === null || type === undefined) return undefined

  const text = JSON.stringify({ type, config, policy: check.policy }, null, 2)
  return { key: `check:${id}`, agentId, title: `a check of the claim "${claimText}"`, text }
}
