import type { ReactNode } from 'react'
import type { Agent } from '../../../main/contract/index.ts'
import { openSensorium, type SensoriumSection, usePlace } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { BeliefsTab } from './beliefs-tab.tsx'
import { ChronologyTab } from './chronology-tab.tsx'
import { FeltTab } from './felt-tab.tsx'
import { ReplayTab } from './replay-tab.tsx'
import { RulesTab } from './rules-tab.tsx'
import './sensorium.css'
import { SourcesTab } from './sources-tab.tsx'

const titles: Record<SensoriumSection, string> = {
  beliefs: 'Now',
  chronology: 'Chronology',
  sources: 'Sources',
  rules: 'Rules',
  felt: 'Felt state',
  replay: 'Replay',
}

export default function SensoriumScreen({ agent }: { agent: Agent }): ReactNode {
  const section = usePlace((place) => place.sensoriumSection)

  return (
    <Screen title="Sensorium" detail="What agents sense of this computer">
      <Tabs label="Sensorium" titles={titles} chosen={section} onChoose={openSensorium}>
        {section === 'beliefs' && <BeliefsTab />}

        {section === 'chronology' && <ChronologyTab />}

        {section === 'sources' && <SourcesTab />}

        {section === 'rules' && <RulesTab agent={agent} />}

        {section === 'felt' && <FeltTab agent={agent} />}

        {section === 'replay' && <ReplayTab />}
      </Tabs>
    </Screen>
  )
}
