import { Archive, Lock, LockOpen, Play } from 'lucide-react'
import { type ReactNode, useEffect, useState } from 'react'
import { call } from '../../client/runtime.ts'
import { openSubject, useSidebar } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { Button } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { showClaims, useClaimsPane } from '../claims/pane-state.ts'
import { type Definition, type Kind, kindOf, kinds, textOf, useDefinition } from './definitions.ts'
import { draftKeyOf } from './drafts.ts'
import { DefinitionEditor, PublishButtons } from './editors.tsx'
import { PublishWarnings } from './publish-warnings.tsx'
import { RunDialog } from './run-dialog.tsx'
import { RunList } from './run-list.tsx'
import { backToWork, LoadedScreen } from './screen-parts.tsx'
import { useClaimedSubjects } from './use-claimed-subjects.ts'
import { useEditing } from './use-editing.ts'
import { Versions } from './versions.tsx'
import { WorkflowGraph } from './workflow-graph.tsx'

/** The claims pane opens unasked only where it leaves the screen this many pixels. */
const leastWidthBesideClaims = 600

type Tab = 'steps' | 'edit' | 'versions' | 'runs'

export function DefinitionView({ kind, name }: { kind: Kind; name: string }): ReactNode {
  const read = useDefinition(kind, name)
  useClaimsBeside(kind, name)

  return (
    <LoadedScreen title={name} query={read}>
      {(definition) => <DefinitionScreen definition={definition} />}
    </LoadedScreen>
  )
}

function useClaimsBeside(kind: Kind, name: string): void {
  const hasClaims = useClaimedSubjects().find({ kind, name }) !== undefined

  useEffect(() => {
    const sidebar = useSidebar.getState()
    const taken = (sidebar.shown ? sidebar.width : 0) + useClaimsPane.getState().width
    if (hasClaims && window.innerWidth - taken >= leastWidthBesideClaims) showClaims()
  }, [hasClaims])
}

function DefinitionScreen({ definition }: { definition: Definition }): ReactNode {
  const { name, description, version, sealed } = definition
  const kind = kindOf(definition)
  const first = kind === 'workflow' ? 'steps' : 'edit'

  const editing = useEditing({
    kind,
    key: draftKeyOf({ kind, name }),
    original: { text: textOf(definition), name, description, base: version },
    configSchema: 'configSchema' in definition ? definition.configSchema : null,
    onPublished: () => setTab(first),
  })
  const [tab, setTab] = useState<Tab>(editing.hasDraft ? 'edit' : first)

  const titles = {
    ...(kind === 'workflow' && { steps: 'Steps' }),
    edit: editing.hasDraft ? 'Edit (draft)' : 'Edit',
    versions: 'Versions',
    runs: 'Runs',
  } as Record<Tab, string>

  return (
    <Screen
      title={name}
      detail={`${sealed ? 'sealed ' : ''}${kinds[kind].noun} · v${version}`}
      back={backToWork}
      actions={<Actions definition={definition} hasDraft={editing.hasDraft} />}
    >
      <Tabs
        label={name}
        titles={titles}
        chosen={tab}
        onChoose={setTab}
        beside={tab === 'edit' && <PublishButtons editing={editing} />}
      >
        {tab === first && <PublishWarnings hash={definition.hash} />}
        {tab === 'steps' && description && <p className="soft">{description}</p>}
        {tab === 'steps' && 'yaml' in definition && (
          <WorkflowGraph steps={definition.steps} yaml={definition.yaml} />
        )}
        {tab === 'edit' && editing.shown.base !== version && (
          <Notice tone="attention">
            Your draft began from v{editing.shown.base}, and v{version} is active now. Publishing
            does not merge them.
          </Notice>
        )}
        {tab === 'edit' && <DefinitionEditor editing={editing} />}
        {tab === 'versions' && <Versions active={definition} />}
        {tab === 'runs' && <RunList kind={kind} name={name} />}
      </Tabs>
    </Screen>
  )
}

function Actions({
  definition,
  hasDraft,
}: {
  definition: Definition
  hasDraft: boolean
}): ReactNode {
  const { name, sealed } = definition
  const { methods } = kinds[kindOf(definition)]
  const [dialog, setDialog] = useState<'run' | 'seal' | 'retire' | null>(null)
  const close = () => setDialog(null)
  const sealing = sealed ? 'Unseal' : 'Seal'

  async function retire(): Promise<void> {
    await call(`${methods}.retire`, { name })
    openSubject(null)
  }

  return (
    <>
      <Button small icon={Play} onClick={() => setDialog('run')}>
        Run
      </Button>
      <Menu
        label={`More for ${name}`}
        items={[
          { title: sealing, icon: sealed ? LockOpen : Lock, run: () => setDialog('seal') },
          { title: 'Put away', icon: Archive, run: () => setDialog('retire') },
        ]}
      />
      {dialog === 'run' && (
        <RunDialog definition={definition} hasDraft={hasDraft} onClose={close} />
      )}
      {dialog === 'seal' && (
        <ActionDialog
          title={`${sealing} ${name}?`}
          verb={sealing}
          action={() => call(`${methods}.seal`, { name, sealed: !sealed })}
          onClose={close}
        >
          <p>
            {sealed
              ? 'Your agents will be able to read and run it, and to use it in their checks.'
              : 'No agent will be able to read, replace or run it, or reach it from a check. Seal what grades their work.'}
          </p>
        </ActionDialog>
      )}
      {dialog === 'retire' && (
        <ActionDialog title={`Put ${name} away?`} verb="Put away" action={retire} onClose={close}>
          <p>
            It leaves your list and can no longer be run. Its versions and runs are kept, and
            publishing under its name brings it back.
          </p>
        </ActionDialog>
      )}
    </>
  )
}
