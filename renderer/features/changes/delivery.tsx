import { GitCommitHorizontal, Upload } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { CroftError, type ProjectChange } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { RadioCards, TextArea, TextField } from '../../ui/fields.tsx'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Revision } from './wording.tsx'

interface DialogProps {
  change: ProjectChange
  onClose: () => void
}

export function Delivery({ change }: { change: ProjectChange }): ReactNode {
  const [asking, setAsking] = useState<'commit' | 'push'>()
  const onClose = () => setAsking(undefined)

  return (
    <Section title="Delivery">
      <div className="card stack tight">
        <div className="row wrap">
          <Whereabouts change={change} />
          {change.delivery ? (
            <Button icon={Upload} onClick={() => setAsking('push')}>
              Push…
            </Button>
          ) : (
            <Button look="primary" icon={GitCommitHorizontal} onClick={() => setAsking('commit')}>
              Commit to a branch
            </Button>
          )}
        </div>
        <Fold title="The pull request’s text">
          <PullRequest id={change.id} />
        </Fold>
      </div>
      {asking === 'commit' && <CommitDialog change={change} onClose={onClose} />}
      {asking === 'push' && <PushDialog change={change} onClose={onClose} />}
    </Section>
  )
}

export function Whereabouts({ change: { delivery } }: { change: ProjectChange }): ReactNode {
  if (!delivery) return <p className="grow">It is not in any branch of yours yet.</p>
  const { branch, commit, pushes } = delivery
  const remotes = pushes.map(({ remote }) => remote).join(', ')
  return (
    <p className="grow">
      Committed to <code>{branch}</code> as <Revision of={commit} />.{' '}
      {remotes ? `Pushed to ${remotes}.` : 'Not pushed.'}
    </p>
  )
}

function PullRequest({ id }: { id: string }): ReactNode {
  return (
    <Loaded query={useAnswer('changes.pullRequest', { id }, { once: true })}>
      {({ title, body }) => (
        <div className="row top">
          <div className="grow">
            <Verbatim value={`${title}\n\n${body}`} />
          </div>
          <CopyButton label="Copy its description" text={() => body} />
        </div>
      )}
    </Loaded>
  )
}

function CommitDialog({ change: { id, title, suggestedBranch }, onClose }: DialogProps): ReactNode {
  const [branch, setBranch] = useState(suggestedBranch)
  const [message, setMessage] = useState(title)
  return (
    <ActionDialog
      title="Commit to a branch"
      verb="Commit"
      action={() => call('changes.commit', { id, branch, message })}
      onClose={onClose}
    >
      <p>
        Exactly the files that you reviewed go to a new branch. Your checkout stays as it is, and
        nothing is pushed.
      </p>
      <TextField label="Branch" required value={branch} onText={setBranch} />
      <TextArea label="Message" required rows={3} value={message} onText={setMessage} />
    </ActionDialog>
  )
}

function PushDialog({ change: { id, delivery }, onClose }: DialogProps): ReactNode {
  const repository = useAnswer('changes.repository', { id }, { once: true })
  const [chosen, setChosen] = useState('origin')
  const remotes = repository.data?.remotes ?? []
  const remote = remotes.find(({ name }) => name === chosen) ?? remotes[0]

  async function push(): Promise<void> {
    if (!remote) throw new CroftError('not_found', 'There is no remote to push to.')
    await call('changes.push', { id, remote: remote.name, address: remote.address })
  }

  return (
    <ActionDialog title="Push the branch?" verb="Push" action={push} onClose={onClose}>
      <p>
        This sends <code>{delivery?.branch}</code>, with any commits under it that the remote lacks.
      </p>
      <Loaded query={repository}>
        {() =>
          remote ? (
            <RadioCards
              label="Remote"
              value={remote.name}
              options={remotes.map(({ name, address }) => ({
                value: name,
                title: name,
                summary: address,
              }))}
              onChoose={setChosen}
            />
          ) : (
            <p className="hint">The repository has no remote. Add one with git remote add.</p>
          )
        }
      </Loaded>
    </ActionDialog>
  )
}
