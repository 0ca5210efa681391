import type { AgentCaller, Caller } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { CroftError, type Pack, type PackPart, packPart } from '../../contract/index.ts'
import { assemble, type Order } from './assembly.ts'
import type { PackNeeds } from './needs.ts'
import { damaged, seal, type Sealed, verify } from './seal.ts'
import { isDeletedConversation, type Shelf, type Shelved } from './shelf.ts'
import { changesSince } from './staleness.ts'

/** Makes packs and opens them. Nothing gives a pack's text but `examine`, which verifies it. */
export interface Packer {
  /** With the id of a pack, it takes that one's place. */
  make(caller: AgentCaller, order: Order & { title: string; id?: string }): Promise<Pack>
  open(caller: Caller, id: string): Promise<Pack>
  examine(caller: Caller, shelved: Shelved): Promise<Pack>
  /** Whether this person signed it in this home. It fails if the pack has been altered. */
  isOwn(caller: Caller, sealed: Sealed): boolean
}

export function createPacker(needs: PackNeeds, shelf: Shelf): Packer {
  const { keys, clock } = needs

  function isOwn({ person }: Caller, sealed: Sealed): boolean {
    const { key } = verify(sealed)
    const isHomes = keys.publicKeys().some((each) => !each.agentId && each.publicKey === key)
    return isHomes && sealed.heading.maker === person.id
  }

  async function examine(caller: Caller, shelved: Shelved): Promise<Pack> {
    const { foreign, agent, sealed } = shelved
    if (!foreign && !isOwn(caller, sealed)) throw damaged('someone else has signed it since')

    const parts = partsOf(sealed)
    const acting = () => needs.agents.narrow({ person: caller.person }, agent)
    // A stranger's pack could name any file, and learn from the answer whether it exists.
    const changes = foreign ? [] : await changesSince(needs, acting(), sealed.heading, parts)
    return { ...described(shelved), changes }
  }

  /** A conversation may have been deleted, or a note erased, while the other sources were read. */
  function requireStillThere(caller: AgentCaller, parts: PackPart[]): void {
    const screen = needs.door.screenFor(caller)
    for (const origin of new Set(parts.flatMap((part) => part.origin ?? []))) {
      if (!screen?.hides(origin) && !isDeletedConversation(needs.store, origin)) continue
      throw new CroftError('revision_conflict', 'A source was deleted while the pack was made.', {
        remedy: 'Try again.',
      })
    }
  }

  return {
    isOwn,
    examine,
    open: (caller, id) => examine(caller, shelf.find(caller, id)),

    async make(caller, { title, id, ...order }) {
      const { parts, tokens, passedOver } = await assemble(needs, caller, order)
      const person = { person: caller.person }
      const given = id !== undefined && shelf.find(person, id).given
      requireStillThere(
        caller,
        parts.filter(({ kind }) => kind !== 'waiting'),
      )

      const { kind, budget } = order
      const about = { id: id ?? newId(), kind, title, budget, tokens, passedOver }
      const by = { maker: caller.person.id, agent: caller.agent.name }
      const madeAt = clock.now().toISOString()
      const sealed = seal({ ...about, ...by, madeAt }, parts, keys.signerOf(null))
      const shelved = { id: about.id, agent: by.agent, given, foreign: false, sealed }
      shelf.put(caller, shelved)
      return { ...described(shelved), changes: [] }
    },
  }
}

function partsOf({ parts }: Sealed): PackPart[] {
  return parts.flatMap((part) => (part ? packPart.parse(part) : []))
}

function described({ sealed, ...kept }: Shelved): Omit<Pack, 'changes'> {
  const { kind, title, madeAt, tokens, budget, passedOver } = sealed.heading
  const contents = { parts: partsOf(sealed), tokens, budget, entriesLeftOut: passedOver.length }
  return { ...kept, kind, title, madeAt, ...contents, signedBy: verify(sealed).badge }
}
