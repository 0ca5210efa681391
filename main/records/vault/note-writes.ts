import type { Caller, Handlers } from '../../base/caller.ts'
import type { Parsed, Written } from '../../contract/index.ts'
import type { Access } from './access.ts'
import { attributed } from './authors.ts'
import { revisionOf } from './commit-steps.ts'
import { refuseRelearning } from './forgetting/relearning.ts'
import { createPlanners, diffOf, type Edit, type WriteMethod } from './note-edits.ts'
import { noteId } from './note-ids.ts'
import { locate } from './note-reads.ts'
import { refuseIfTooLarge } from './note-text.ts'
import type { OutsideEdits } from './outside-edits.ts'
import type { VaultParts } from './parts.ts'
import { createProposals, firstReserved } from './proposals.ts'
import type { Vault } from './registry.ts'
import type { Writer } from './writer.ts'

export interface NoteWrites {
  handlers: Handlers<WriteMethod>
  /** The diff that a call would make. It fails as the call would, and changes no note. */
  preview<Name extends WriteMethod>(
    method: Name,
    input: Parsed<Name>,
    caller: Caller,
  ): Promise<string>
}

export function createNoteWrites(
  parts: VaultParts,
  { access, writer, edits }: { access: Access; writer: Writer; edits: OutsideEdits },
): NoteWrites {
  const planners = createPlanners(parts, edits)
  const propose = createProposals(parts, { access, writer, edits, planners })

  async function planned<Name extends WriteMethod, Result>(
    [method, input, caller]: [Name, Parsed<Name>, Caller],
    use: (vault: Vault, edit: Edit) => Result | Promise<Result>,
  ): Promise<Result> {
    const { vault, id } = locate(parts, caller, input.id, 'write')
    if ('text' in input && input.text !== undefined) refuseIfTooLarge(id, input.text)
    return access.changing(vault, async () => {
      const edit = await planners[method](vault, input, caller)
      refuseRelearning(parts.forgotten, caller, edit.changes)
      return use(vault, edit)
    })
  }

  function perform<Name extends WriteMethod>(method: Name, input: Parsed<Name>, caller: Caller) {
    return planned([method, input, caller], async (vault, edit): Promise<Written> => {
      const result = resultOf(vault, edit)
      if (edit.changes.every(({ previous, bytes }) => previous === revisionOf(bytes))) return result

      const reserved = firstReserved(caller, vault, edit.changes)
      if (reserved) throw propose(vault, edit, caller, reserved)

      const credit = attributed(parts, vault, caller, edit.summary)
      const commit = () => writer.commit(vault, { ...edit, ...credit })
      const isPersonsWish = ('forget' in input ? input.forget : undefined) ?? !caller.agent
      const warnings = await (isPersonsWish && method !== 'notes.compact'
        ? parts.forgotten.around(vault, edit.changes, commit)
        : commit())
      return { ...result, warnings: [...result.warnings, ...warnings] }
    })
  }

  return {
    preview: (method, input, caller) => planned([method, input, caller], (_, edit) => diffOf(edit)),
    handlers: {
      'notes.write': (input, caller) => perform('notes.write', input, caller),
      'notes.append': (input, caller) => perform('notes.append', input, caller),
      'notes.move': (input, caller) => perform('notes.move', input, caller),
      'notes.restore': (input, caller) => perform('notes.restore', input, caller),
      'notes.compact': (input, caller) => perform('notes.compact', input, caller),
      async 'notes.delete'(input, caller) {
        const { id } = await perform('notes.delete', input, caller)
        return { id, previousRevision: input.expectedRevision }
      },
    },
  }
}

function resultOf(vault: Vault, { changes, warnings }: Edit): Written {
  const change = changes.at(-1)
  if (!change) throw new Error('an edit has no change')

  const id = noteId(vault.name, change.path)
  return {
    id,
    revision: revisionOf(change.bytes) ?? '',
    previousRevision: change.previous,
    warnings,
  }
}
