import { MessageSquareOff } from 'lucide-react'
import type { ReactNode } from 'react'
import { type Agent, isStillOpen } from '../../../main/contract/index.ts'
import { hasCode } from '../../client/failures.ts'
import { call } from '../../client/runtime.ts'
import { newConversation } from '../../shell/navigation.ts'
import { Screen, ScreenBody } from '../../shell/screen.tsx'
import { Button } from '../../ui/button.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { RunningTasks } from '../activity/background-tasks.tsx'
import { ArchivedNotice } from '../agents/agent-identity.tsx'
import { ReadingNotice } from '../children/reading-notice.tsx'
import { ConversationMenu } from '../conversation-list/conversation-menu.tsx'
import { ConversationApprovals } from '../inbox/conversation-approvals.tsx'
import { DriftGauge } from '../integrity/drift/drift-gauge.tsx'
import { Composer } from './composer.tsx'
import './conversation.css'
import { EndedNotice } from './ended-notice.tsx'
import { useTranscript } from './follow-transcript.ts'
import { PressureMeter } from './room.tsx'
import { agentAndModel, RouteBadge } from './route-badge.tsx'
import { TranscriptList } from './transcript-list.tsx'
import { mayAwaitApproval } from './transcript.ts'
import { TurnStatus } from './turn-status.tsx'

export function ConversationScreen({ id, agent }: { id: string; agent: Agent }): ReactNode {
  const followed = useTranscript(id)
  const transcript = followed.data
  if (hasCode(followed.error, 'not_found')) return <Gone />

  const stop = () => void call('conversations.stop', { id }).catch(toastFailure)

  return (
    <Screen
      title={transcript?.title ?? 'Conversation'}
      detail={agentAndModel(agent.name, transcript)}
      actions={
        transcript && (
          <>
            <DriftGauge conversationId={id} />
            <PressureMeter id={id} messages={transcript.messages} />
            <RouteBadge route={transcript} />
            <ConversationMenu conversation={transcript} label="This conversation" />
          </>
        )
      }
    >
      <div className="conversation-body">
        <Loaded query={followed}>{(loaded) => <TranscriptList transcript={loaded} />}</Loaded>
      </div>

      <div className="conversation-dock column stack tight">
        <ReadingNotice />
        <ArchivedNotice agent={agent} />
        <RunningTasks agent={agent} />
        {transcript && <TurnStatus transcript={transcript} />}
        {transcript && mayAwaitApproval(transcript) && (
          <ConversationApprovals conversationId={id} />
        )}
        {transcript?.ended ? (
          <EndedNotice conversationId={id} />
        ) : (
          <Composer
            draftKey={id}
            agent={agent.name}
            onSend={(said) => call('conversations.send', { id, ...said })}
            onStop={transcript && isStillOpen(transcript.state) ? stop : undefined}
          />
        )}
      </div>
    </Screen>
  )
}

function Gone(): ReactNode {
  const start = <Button onClick={() => newConversation()}>Start a new one</Button>

  return (
    <Screen title="Conversation">
      <ScreenBody>
        <Empty icon={MessageSquareOff} title="This conversation is gone" action={start}>
          It has been deleted. What the agent saved to memory stays.
        </Empty>
      </ScreenBody>
    </Screen>
  )
}
