import type { ReactNode } from 'react'
import type { Agent } from '../../../main/contract/index.ts'
import { openToday, type TodaySection, usePlace } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { SchedulesTab } from '../schedules/schedules-tab.tsx'
import { TodosTab } from '../todos/todos-tab.tsx'
import { Overview } from './overview.tsx'

const titles: Record<TodaySection, string> = {
  today: 'Overview',
  schedules: 'Schedules',
  todos: 'To-do list',
}

export default function TodayScreen({ agent }: { agent: Agent }): ReactNode {
  const section = usePlace((place) => place.todaySection)
  const day = new Date().toLocaleDateString(undefined, { dateStyle: 'full' })

  return (
    <Screen title="Today" detail={day}>
      <Tabs label="Today" titles={titles} chosen={section} onChoose={openToday}>
        {section === 'today' && <Overview />}

        {section === 'schedules' && <SchedulesTab />}

        {section === 'todos' && <TodosTab firstAgent={agent.name} />}
      </Tabs>
    </Screen>
  )
}
