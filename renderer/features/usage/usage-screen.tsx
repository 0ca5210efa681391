import { MessageSquare } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { openUsage, type UsageSection, usePlace } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { SelectField } from '../../ui/fields.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { DailyCaps } from './daily-caps.tsx'
import { TurnUsage } from './turn-usage.tsx'
import { UsageOverview } from './usage-overview.tsx'

const titles: Record<UsageSection, string> = {
  days: 'By day',
  turns: 'By turn',
  caps: 'Daily caps',
}

export default function UsageScreen(): ReactNode {
  const section = usePlace((place) => place.usageSection)

  return (
    <Screen title="Usage">
      <Tabs label="Usage" titles={titles} chosen={section} onChoose={openUsage}>
        {section === 'days' && <UsageOverview />}
        {section === 'turns' && <Turns />}
        {section === 'caps' && <DailyCaps />}
      </Tabs>
    </Screen>
  )
}

function Turns(): ReactNode {
  const listed = useAnswer('conversations.list', {})
  const [chosenId, setChosenId] = useState(usePlace.getState().conversationId)

  return (
    <Loaded query={listed}>
      {({ conversations }) => {
        const chosen = conversations.find(({ id }) => id === chosenId) ?? conversations[0]
        if (!chosen) {
          return (
            <Empty icon={MessageSquare} title="No conversation yet">
              What each turn of a conversation used will be listed here.
            </Empty>
          )
        }

        return (
          <>
            <SelectField
              label="Conversation"
              hint="These are the latest. Any conversation has the same in its ⋯ menu."
              value={chosen.id}
              options={conversations.map(({ id, title, agent }) => ({
                value: id,
                title: `${title} (${agent})`,
              }))}
              onChoose={setChosenId}
            />
            <div className="card">
              <TurnUsage conversationId={chosen.id} />
            </div>
          </>
        )
      }}
    </Loaded>
  )
}
