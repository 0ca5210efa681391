import type { UseMutationResult } from '@tanstack/react-query'
import type { Output, Published } from '../../../main/contract/index.ts'
import { refresh, useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openSubject } from '../../shell/navigation.ts'
import { toast } from '../../ui/toasts.tsx'
import { type Kind, kinds } from './definitions.ts'
import { type Draft, setDraft, useDrafts } from './drafts.ts'
import { noteWarnings } from './publish-warnings.tsx'

export interface Editing {
  kind: Kind
  /** What the editor shows: the draft, or else what it would start from. */
  shown: Draft
  hasDraft: boolean
  edit(change: Partial<Draft>): void
  discard(): void
  publishing: UseMutationResult<Published, Error, void>
}

interface EditingOptions {
  kind: Kind
  key: string
  original: Draft
  /** Carried over to a custom step's next version. */
  configSchema?: Output<'steps.read'>['configSchema']
  onPublished?: () => void
}

export function useEditing(options: EditingOptions): Editing {
  const { kind, key, original, configSchema, onPublished } = options
  const draft = useDrafts(({ drafts }) => drafts[key])
  const shown = draft ?? original

  function edit(change: Partial<Draft>): void {
    const edited = { ...shown, ...change }
    const fields = ['text', 'name', 'description'] as const
    setDraft(key, fields.every((field) => edited[field] === original[field]) ? undefined : edited)
    if (publishing.isError) publishing.reset()
  }

  const publishing = useAction(async () => {
    const { text, name, description } = shown
    const published = await (kind === 'workflow'
      ? call('workflows.publish', { yaml: text })
      : call('steps.publish', {
          name,
          source: text,
          description,
          configSchema: configSchema ?? undefined,
        }))
    await refresh(`${kinds[kind].methods}.read`)

    // What was typed while it was being published is still a draft.
    if (useDrafts.getState().drafts[key] === draft) setDraft(key, undefined)

    toast(
      `${published.name} v${published.version} is ${published.isNew ? 'published' : 'the active version'}.`,
    )
    noteWarnings(published)
    openSubject({ kind, name: published.name })
    onPublished?.()
    return published
  })

  const discard = () => setDraft(key, undefined)
  return { kind, shown, hasDraft: draft !== undefined, edit, discard, publishing }
}
