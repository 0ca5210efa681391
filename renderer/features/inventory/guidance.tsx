import { Lightbulb } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Output, Project } from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { goTo } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { Section } from '../../ui/section.tsx'
import { counted } from '../../ui/wording.ts'

const named = 12

export function Guidance({ project, paths }: { project: Project; paths: string[] }): ReactNode {
  const onboarding = useAction(() => call('projects.onboard', { id: project.id }))
  const propose = (
    <Button small icon={Lightbulb} busy={onboarding.isPending} onClick={() => onboarding.mutate()}>
      Propose as memory
    </Button>
  )

  return (
    <Section
      title="Instructions and decisions"
      hint="What these say can bind your agents here. You decide on each part."
      action={propose}
    >
      <p className="card inventory-text">
        {paths.slice(0, named).join(', ')}
        {paths.length > named && ' and more'}
      </p>
      <ErrorNotice error={onboarding.error} />
      {onboarding.data && <Outcome {...onboarding.data.proposals} />}
    </Section>
  )
}

function Outcome(proposals: Output<'projects.onboard'>['proposals']): ReactNode {
  const { waiting, answered, remaining, skipped } = proposals
  const open = waiting > 0 && (
    <Button small onClick={() => goTo('inbox')}>
      Open the inbox
    </Button>
  )

  return (
    <Notice tone="plain" actions={open}>
      <p>
        {waiting > 0
          ? `In your inbox: ${counted(waiting, 'proposal')}.`
          : 'Nothing new to propose.'}
        {answered > 0 && ` You have answered ${answered}.`}
        {remaining > 0 && ` Answer them and propose again, for ${remaining} more.`}
      </p>
      {skipped.map(({ path, why }) => (
        <p key={path} className="hint inventory-text">
          {path} was skipped. {why}
        </p>
      ))}
    </Notice>
  )
}
