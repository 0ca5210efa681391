import { FileSearch, MessagesSquare, Plus, Trash2 } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { CouncilSummary } from '../../../main/contract/index.ts'
import { useAnswer, usePages } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openCouncil, usePlace } from '../../shell/navigation.ts'
import { Screen, ScreenBody } from '../../shell/screen.tsx'
import { Button, IconButton } from '../../ui/button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx'
import { CouncilDialog } from './council-dialog.tsx'
import { CouncilView } from './council-view.tsx'
import { stateWords } from './wording.ts'

export default function CouncilsScreen(): ReactNode {
  const id = usePlace((place) => place.councilId)
  return id ? <OneCouncil key={id} id={id} /> : <AllCouncils />
}

function AllCouncils(): ReactNode {
  const pages = usePages('councils.list', {})
  const [calling, setCalling] = useState<'question' | 'plan' | null>(null)

  const actions = (
    <>
      <Button icon={FileSearch} onClick={() => setCalling('plan')}>
        Review a plan
      </Button>
      <Button icon={Plus} look="primary" onClick={() => setCalling('question')}>
        Ask a council
      </Button>
    </>
  )
  return (
    <Screen title="Councils" actions={actions}>
      <ScreenBody>
        <Loaded query={pages}>
          {(all) => <CouncilList councils={all.flatMap((page) => page.councils)} />}
        </Loaded>
        <ShowMore query={pages} />
      </ScreenBody>
      {calling && (
        <CouncilDialog
          subject={calling === 'plan' ? 'plan' : undefined}
          onClose={() => setCalling(null)}
        />
      )}
    </Screen>
  )
}

function CouncilList({ councils }: { councils: CouncilSummary[] }): ReactNode {
  if (councils.length === 0) {
    return (
      <Empty icon={MessagesSquare} title="No council yet">
        Put a question to several agents or models. They answer on their own, criticise each other,
        and sum up with the dissent kept.
      </Empty>
    )
  }

  return (
    <div className="card" onKeyDown={moveWithArrows}>
      {councils.map(({ id, kind, title, state, at }) => (
        <ListItem key={id} onClick={() => openCouncil(id)}>
          {kind === 'review' ? <FileSearch /> : <MessagesSquare />}
          <span className="grow truncate">{kind === 'review' ? `Review: ${title}` : title}</span>
          {state !== 'done' && (
            <Tag tone={state === 'failed' ? 'failure' : 'plain'}>{stateWords[state]}</Tag>
          )}
          <Time at={at} />
        </ListItem>
      ))}
    </div>
  )
}

function OneCouncil({ id }: { id: string }): ReactNode {
  const council = useAnswer('councils.read', { id }).data
  const title = council?.kind === 'review' ? `Review: ${council.title}` : 'Council'
  const [deleting, setDeleting] = useState(false)

  async function remove(): Promise<void> {
    await call('councils.delete', { id })
    openCouncil(null)
  }

  return (
    <Screen
      title={title}
      back={{ label: 'All councils', go: () => openCouncil(null) }}
      actions={
        <IconButton icon={Trash2} label="Delete this council" onClick={() => setDeleting(true)} />
      }
    >
      <div className="screen-body">
        <div className="column council-column">
          <CouncilView id={id} />
        </div>
      </div>
      {deleting && (
        <ActionDialog
          title="Delete this council?"
          verb="Delete"
          danger
          action={remove}
          onClose={() => setDeleting(false)}
        >
          <p>All its rounds go, and cannot be brought back.</p>
        </ActionDialog>
      )}
    </Screen>
  )
}
