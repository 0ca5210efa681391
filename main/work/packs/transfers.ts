import type { Caller, Handlers } from '../../base/caller.ts'
import { newId } from '../../base/ids.ts'
import { CroftError, type Parsed } from '../../contract/index.ts'
import { fileNameFor } from '../../records/vault/index.ts'
import type { PackNeeds } from './needs.ts'
import { fromFile, toFile } from './pack-file.ts'
import type { Packer } from './packer.ts'
import { currentParts } from './rendering.ts'
import { seal } from './seal.ts'
import { isDeletedConversation, type Shelf, type Shelved } from './shelf.ts'

/** Packs as files. */
export function createTransfers(
  { agents, keys, store }: PackNeeds,
  { shelf, packer }: { shelf: Shelf; packer: Packer },
): Handlers<`packs.${'export' | 'check' | 'import'}`> {
  function arriving({ text, agent }: Parsed<'packs.check'>, caller: Caller): Shelved {
    const sealed = fromFile(text)
    const foreign = !packer.isOwn(caller, sealed)
    const name =
      agent === undefined ? sealed.heading.agent : agents.narrow(caller, agent).agent.name
    return { id: newId(), agent: name, given: false, foreign, sealed }
  }

  /** An old file does not bring a deleted conversation's words back. */
  function withoutDeleted({ sealed, ...rest }: Shelved): Shelved {
    const parts = sealed.parts.map((part) =>
      part?.origin && isDeletedConversation(store, part.origin) ? null : part,
    )
    return { ...rest, sealed: { ...sealed, parts } }
  }

  return {
    async 'packs.export'({ id }, caller) {
      const shelved = shelf.find(caller, id)
      const pack = await packer.examine(caller, shelved)
      const { heading, parts } = shelved.sealed
      const current = currentParts(pack)

      // A file holds every part that its signature covers, so what is gone means signing again.
      const isWhole = current.length === parts.length
      if (!isWhole && pack.foreign) {
        const message =
          "A part of this pack was erased, and Croft cannot sign in its maker's place."
        throw new CroftError('invalid_input', message, { remedy: 'Copy it as Markdown instead.' })
      }
      const sealed = isWhole ? shelved.sealed : seal(heading, current, keys.signerOf(null))
      const fileName = `${fileNameFor(pack.title, 'Pack')}.pack.json`
      return { fileName, text: toFile(sealed), changes: pack.changes }
    },

    'packs.check': (input, caller) => packer.examine(caller, arriving(input, caller)),

    async 'packs.import'(input, caller) {
      const shelved = arriving(input, caller)
      if (shelved.foreign && (!input.foreign || input.agent === undefined)) {
        throw new CroftError('forbidden', 'That pack was signed by another person or household.', {
          remedy: "To keep it, marked as someone else's, pass foreign and name an agent.",
        })
      }

      const kept = shelved.foreign ? shelved : withoutDeleted(shelved)
      const pack = await packer.examine(caller, kept)
      shelf.put(agents.narrow(caller, kept.agent), kept)
      return pack
    },
  }
}
