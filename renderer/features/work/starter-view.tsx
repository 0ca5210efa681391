import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import type { Starter } from '../../shell/navigation.ts'
import { Screen, ScreenBody } from '../../shell/screen.tsx'
import { blankTexts, kinds } from './definitions.ts'
import { draftKeyOf } from './drafts.ts'
import { DefinitionEditor, PublishButtons } from './editors.tsx'
import { backToWork, LoadedScreen } from './screen-parts.tsx'
import { useEditing } from './use-editing.ts'

/** A workflow or a custom step before its first publish. */
export function StarterView({ starter }: { starter: Starter }): ReactNode {
  const examples = useAnswer('workflows.examples', {}, { enabled: starter.example !== null })
  if (starter.example === null)
    return <Unpublished starter={starter} text={blankTexts[starter.kind]} />

  return (
    <LoadedScreen title="New workflow" query={examples}>
      {({ examples }) => {
        const example = examples.find(({ name }) => name === starter.example)
        return <Unpublished starter={starter} text={example?.yaml ?? blankTexts.workflow} />
      }}
    </LoadedScreen>
  )
}

function Unpublished({ starter, text }: { starter: Starter; text: string }): ReactNode {
  const original = { text, name: '', description: '', base: null, starter }
  const editing = useEditing({ kind: starter.kind, key: draftKeyOf(starter), original })

  return (
    <Screen
      title={`New ${kinds[starter.kind].noun}`}
      detail="Not published yet"
      back={backToWork}
      actions={<PublishButtons editing={editing} />}
    >
      <ScreenBody>
        <DefinitionEditor editing={editing} />
      </ScreenBody>
    </Screen>
  )
}
