import type { Caller } from '../base/caller.ts'
import type { HouseholdNeeds } from './needs.ts'

/** Stops a person's runs, turns, background tasks and terminal tabs. What was said is kept. */
export async function endWork(needs: HouseholdNeeds, caller: Caller): Promise<void> {
  // First, as the end of a run may wake a conversation.
  await needs.endRuns(caller.person.id)

  const handlers = needs.handlers()
  const open = needs.store.all<{ id: string }>(
    `SELECT DISTINCT conversations.id FROM conversations JOIN turns ON conversation_id = conversations.id
     WHERE person_id = ? AND state IN ('running', 'waiting')`,
    caller.person.id,
  )
  for (const { id } of open) await handlers['conversations.stop']({ id }, caller)

  const { tasks } = await handlers['tasks.list']({}, caller)
  for (const { id, state } of tasks)
    if (state === 'running') await handlers['tasks.stop']({ id }, caller)

  await closeTerminals(needs, caller)
}

export async function closeTerminals(needs: HouseholdNeeds, caller: Caller): Promise<void> {
  const handlers = needs.handlers()
  const { tabs } = await handlers['terminals.list']({}, caller)
  for (const { id } of tabs) await handlers['terminals.close']({ id }, caller)
}
