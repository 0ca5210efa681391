import type { Caller } from '../../base/caller.ts'
import { CroftError, type Parsed } from '../../contract/index.ts'
import type { StoredRules } from '../../records/household/index.ts'
import { closeTerminals, endWork } from '../end-work.ts'
import type { HouseholdNeeds } from '../needs.ts'
import type { Reading } from './reading.ts'

export interface Ward {
  caller: Caller
  rules: StoredRules
}

type Changes = Omit<Parsed<'children.setRules'>, 'name'>

/** Stores an adult's changes, and brings what is running into line with them. */
export async function changeRules(
  needs: HouseholdNeeds & { reading: Reading },
  { caller, rules: before }: Ward,
  { adultsRead, tools, ...changes }: Changes,
): Promise<void> {
  if (adultsRead && caller.person.role !== 'child')
    throw new CroftError('invalid_input', "A guest's conversations cannot be opened to adults.")
  requireShared(needs, caller, changes.providerIds ?? [])

  const after = { ...before, ...given(changes), tools: { ...before.tools, ...given(tools ?? {}) } }
  if (adultsRead === false) after.readableSince = null
  if (adultsRead === true) after.readableSince ??= needs.reading.fromNowOn(caller)
  needs.childRules.save(caller.person.id, after)

  if (before.tools.Bash && !after.tools.Bash) await endWork(needs, caller)
  else if (before.terminal && !after.terminal) await closeTerminals(needs, caller)
  await switchOnWhatIsNew(needs, caller, before, after)
}

/** A caller in this process can pass `undefined`, which must not replace a rule. */
function given<Fields extends object>(fields: Fields): Fields {
  const entries = Object.entries(fields).filter(([, value]) => value !== undefined)
  return Object.fromEntries(entries) as Fields
}

function requireShared({ models }: HouseholdNeeds, ward: Caller, providerIds: string[]): void {
  const shared = models.withinReach(ward).map(({ id }) => id)
  if (providerIds.every((id) => shared.includes(id))) return

  throw new CroftError('not_found', 'The owner shares no provider with that id.', {
    remedy: 'Choose among the models that the owner has added and not kept private.',
  })
}

/** These two start off for every agent, so allowing them would otherwise seem to do nothing. */
async function switchOnWhatIsNew(
  needs: HouseholdNeeds,
  ward: Caller,
  before: StoredRules,
  after: StoredRules,
): Promise<void> {
  const settings = {
    ...(after.network && !before.network && { network: true }),
    ...(after.unasked && !before.unasked && { approvals: 'workspace' as const }),
  }
  if (Object.keys(settings).length === 0) return

  const handlers = needs.handlers()
  for (const { name } of (await handlers['agents.list']({}, ward)).agents) {
    await handlers['agents.update']({ agent: name, ...settings }, ward)
  }
}
