import { backupPlacesIn } from '../../base/backup-places.ts'
import type { Foundation } from '../../base/foundation.ts'
import { createFileFence, forPeople, realLocation } from '../../guards/fences/index.ts'
import { costsNothing, createMeter, createModels, createRouter } from '../../models/index.ts'
import { createConversations } from '../../records/conversations/index.ts'
import {
  createAgents,
  createChildRules,
  createFolders,
  createKeys,
  createPasscodes,
  createPeople,
  createTokens,
} from '../../records/household/index.ts'
import { createInbox } from '../../records/inbox/index.ts'
import { createRecall } from '../../records/recall/index.ts'
import { createDoor, type Door } from '../../records/vault/index.ts'

/** Where two features seem to need each other, the lower one is given a function here. */
// eslint-disable-next-line @typescript-eslint/explicit-module-boundary-types -- its type is the list below
export function wireRecords(foundation: Foundation) {
  const people = createPeople(foundation)
  const tokens = createTokens(foundation, people)
  const passcodes = createPasscodes(foundation, people, tokens)
  const childRules = createChildRules({ ...foundation, people })
  const keys = createKeys(foundation)
  const inbox = createInbox({ ...foundation, callerOf: people.callerOf, vouch: passcodes.vouch })

  const backupPlaces = () => backupPlacesIn(foundation.store)
  const fence = createFileFence({
    home: foundation.home,
    footprint: () => door.footprint(),
    backupPlaces,
  })
  /** A person's paths pass the fence too. */
  const admitting = (access: 'read' | 'walk') => async (path: string) => {
    await fence.check({ access, path }).catch(forPeople)
    return realLocation(path)
  }
  const folders = createFolders(foundation, admitting('walk'))
  const models = createModels(foundation, {
    admitFile: admitting('read'),
    allows: childRules.allowsModel,
  })
  const { encoders } = models
  const recall = createRecall({
    ...foundation,
    encoders,
    vaults: () => door.forRecall,
    forgottenFor: (caller) => door.screenFor(caller),
  })
  const door: Door = createDoor({ ...foundation, inbox, recall, signing: keys, people })
  const agents = createAgents({
    ...foundation,
    door,
    keys,
    folders,
    people,
    childRules,
    requireProvider: models.requireChoice,
    isFree(personId, providerId) {
      const usable = models
        .withinReach({ person: { id: personId } })
        .filter(({ id }) => childRules.allowsModel(personId, id))
      const provider = usable.find(({ id }) => id === (providerId ?? id))
      return provider !== undefined && costsNothing(provider)
    },
  })
  const conversations = createConversations(foundation, agents.narrow)
  const meter = createMeter({
    ...foundation,
    narrow: agents.narrow,
    agentsOf: agents.each,
    allowanceOf: childRules.of,
    turnsOf: (caller, id) => conversations.turns.of(conversations.find(caller, id)),
  })

  return {
    ...foundation,
    people,
    tokens,
    passcodes,
    childRules,
    keys,
    models,
    meter,
    router: createRouter({ models, meter, rules: childRules }),
    inbox,
    recall,
    door,
    fence,
    backupPlaces,
    folders,
    agents,
    conversations,
  }
}
