import type { ReactNode } from 'react'
import type { Agent } from '../../../main/contract/index.ts'
import { type DecisionsSection, openDecisions, usePlace } from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { AuditTab } from './audit/audit-tab.tsx'
import { ContradictionsTab } from './contradictions/contradictions-tab.tsx'
import { GateTab } from './gate/gate-tab.tsx'
import { DecidedTab } from './decided/decided-tab.tsx'
import { PacksTab } from './packs/packs-tab.tsx'

const titles: Record<DecisionsSection, string> = {
  decided: 'Decided',
  contradictions: 'Contradictions',
  packs: 'Packs',
  gate: 'Gate',
  audit: 'Audit log',
}

export function DecisionsScreen({ agent }: { agent: Agent }): ReactNode {
  const section = usePlace((place) => place.decisionsSection)

  return (
    <Screen title="Decisions">
      <Tabs label="Decisions" titles={titles} chosen={section} onChoose={openDecisions}>
        {section === 'decided' && <DecidedTab agent={agent} />}

        {section === 'contradictions' && <ContradictionsTab />}

        {section === 'packs' && <PacksTab agent={agent} />}

        {section === 'gate' && <GateTab agent={agent} />}

        {section === 'audit' && <AuditTab />}
      </Tabs>
    </Screen>
  )
}
