import { FolderX, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import {
  type ChangeStep,
  type ProjectChange,
  stageName,
  stageTitles,
} from '../../../main/contract/index.ts'
import { failureOf } from '../../client/failures.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openChangesOf } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { Menu } from '../../ui/menu.tsx'
import { CauseAndRemedy, Notice } from '../../ui/notice.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { LoadedScreen } from '../work/screen-parts.tsx'
import { LineageTab } from './lineage-tab.tsx'
import { PacketTab } from './packet-tab.tsx'
import { ResultTab } from './result-tab.tsx'
import { ReviewTab } from './review-tab.tsx'
import { StageTab } from './stage-tab.tsx'
import { stepWords } from './wording.tsx'
import './changes.css'

const titles = {
  ...stageTitles,
  packet: 'Packet',
  result: 'Result',
  review: 'Review',
  lineage: 'Lineage',
}
type Tab = keyof typeof titles

const tabFor = (step: ChangeStep): Tab =>
  step === 'accepted' || step === 'rejected' ? 'review' : step

export default function ChangeView({ id }: { id: string }): ReactNode {
  const read = useAnswer('changes.read', { id })
  return (
    <LoadedScreen title="Change" query={read}>
      {(change) => <Stages change={change} />}
    </LoadedScreen>
  )
}

function Stages({ change }: { change: ProjectChange }): ReactNode {
  const { title, project, step, stages } = change
  const [tab, setTab] = useState(tabFor(step))
  const stage = stages.find((each) => each.stage === tab)
  const stale = stages.filter(({ state }) => state === 'stale').map(({ stage }) => stage)
  const marked = Object.fromEntries(stale.map((name) => [name, `${titles[name]} (stale)`]))

  return (
    <Screen
      title={title}
      detail={`${project} · ${stepWords[step]}`}
      back={{ label: `Back to ${project}`, go: () => openChangesOf(project) }}
      actions={<Actions change={change} />}
    >
      <Tabs<Tab> label="Stages" titles={{ ...titles, ...marked }} chosen={tab} onChoose={setTab}>
        {change.packets.length === 0 && <RepositoryProblem id={change.id} />}
        {stage && (
          <StageTab
            change={change}
            stage={stage}
            onApproved={() => setTab(stageName.options[stages.indexOf(stage) + 1] ?? 'packet')}
          />
        )}
        {tab === 'packet' && <PacketTab change={change} onHandedOver={() => setTab('result')} />}
        {tab === 'result' && <ResultTab change={change} onAnalysed={() => setTab('review')} />}
        {tab === 'review' && <ReviewTab change={change} onNextPacket={() => setTab('packet')} />}
        {tab === 'lineage' && <LineageTab change={change} />}
      </Tabs>
    </Screen>
  )
}

/** Said early, so that nobody learns of it only after three stages. */
function RepositoryProblem({ id }: { id: string }): ReactNode {
  const { error } = useAnswer('changes.repository', { id }, { once: true })
  return (
    error && (
      <Notice tone="attention">
        <strong>No packet can be made yet.</strong>
        <CauseAndRemedy failure={failureOf(error)} />
      </Notice>
    )
  )
}

function Actions({ change }: { change: ProjectChange }): ReactNode {
  const { id, title, project, worktree, step } = change
  const [asking, setAsking] = useState<'worktree' | 'change'>()
  const onClose = () => setAsking(undefined)
  const removal = { title: 'Remove the worktree', icon: FolderX, run: () => setAsking('worktree') }
  const deletion = { title: 'Delete', icon: Trash2, danger: true, run: () => setAsking('change') }

  async function remove(): Promise<void> {
    await call('changes.delete', { id })
    openChangesOf(project)
  }

  return (
    <>
      <Menu label={`More for ${title}`} items={worktree ? [removal, deletion] : [deletion]} />
      {asking === 'worktree' && (
        <ActionDialog
          danger
          title="Remove the worktree?"
          verb="Remove"
          action={() => call('changes.removeWorktree', { id })}
          onClose={onClose}
        >
          <p>Results stay. Any work there that is in no result is lost.</p>
        </ActionDialog>
      )}
      {asking === 'change' && (
        <ActionDialog
          danger
          title="Delete this change?"
          verb="Delete"
          action={remove}
          onClose={onClose}
        >
          <p>
            Its packets, results and worktree are deleted
            {step !== 'accepted' && ', and the claims that its plan made are retired'}. Its notes
            stay in memory, and any branch stays in your repository.
          </p>
        </ActionDialog>
      )}
    </>
  )
}
