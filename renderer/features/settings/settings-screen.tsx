import { Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import { type Agent, isAdult, type Role } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import {
  openSettings,
  type SettingsSection,
  showOverlay,
  usePlace,
} from '../../shell/navigation.ts'
import { Screen } from '../../shell/screen.tsx'
import { Button } from '../../ui/button.tsx'
import { SelectField } from '../../ui/fields.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Tabs } from '../../ui/tabs.tsx'
import { ArchivedNotice } from '../agents/agent-identity.tsx'
import { AgentSettings } from '../agents/agent-settings.tsx'
import { BackupSettings } from '../backups/backup-settings.tsx'
import { TransferSettings } from '../imports/transfer-settings.tsx'
import { ModelSettings } from '../models/model-settings.tsx'
import { OtherApps } from '../outside-agents/other-apps.tsx'
import { PeopleSettings } from '../people/people-settings.tsx'
import { useMe } from '../people/use-people.ts'
import { PoolSettings } from '../pools/pool-settings.tsx'
import { RecallSettings } from '../recall/recall-settings.tsx'
import { AccessPage } from '../sharing/access-page.tsx'
import { SkillSettings } from '../skills/skill-settings.tsx'
import { ToolServerSettings } from '../tool-servers/tool-server-settings.tsx'
import { FolderSettings } from './folder-settings.tsx'
import { GeneralSettings } from './general-settings.tsx'
import { Health } from './health.tsx'

/** What every household needs comes first. */
const titles: Record<SettingsSection, string> = {
  general: 'General',
  people: 'People',
  agents: 'Agents',
  models: 'Models',
  backups: 'Backups',
  transfer: 'Import and export',
  access: 'Access',
  recall: 'Recall',
  folders: 'Folders',
  skills: 'Skills',
  pools: 'Pools',
  tools: 'Tool servers',
  apps: 'Other apps',
  health: 'Health',
}

/** Tabs that would only refuse this person are left out. */
export function titlesFor(role: Role | undefined): Partial<typeof titles> {
  const closed: SettingsSection[] = role === 'owner' ? [] : ['backups', 'health']
  if (role && !isAdult(role)) closed.push('models', 'folders', 'tools', 'apps')
  return Object.fromEntries(
    Object.entries(titles).filter(([id]) => !closed.some((it) => it === id)),
  )
}

export function SettingsScreen({ person, agent }: { person: string; agent: Agent }): ReactNode {
  const shown = titlesFor(useMe()?.role)
  const section = usePlace((place) => (place.section in shown ? place.section : 'general'))

  return (
    <Screen title="Settings">
      <Tabs
        vertical
        label="Settings"
        titles={shown as typeof titles}
        chosen={section}
        onChoose={openSettings}
      >
        {section === 'general' && <GeneralSettings person={person} />}
        {section === 'models' && <ModelSettings />}
        {section === 'agents' && <Agents first={agent} />}
        {section === 'pools' && <PoolSettings />}
        {section === 'folders' && <FolderSettings />}
        {section === 'skills' && <SkillSettings agent={agent} />}
        {section === 'tools' && <ToolServerSettings agent={agent} />}
        {section === 'apps' && <OtherApps agent={agent} />}
        {section === 'people' && <PeopleSettings />}
        {section === 'access' && <AccessPage />}
        {section === 'recall' && <RecallSettings />}
        {section === 'transfer' && <TransferSettings />}
        {section === 'backups' && <BackupSettings />}
        {section === 'health' && <Health />}
      </Tabs>
    </Screen>
  )
}

function Agents({ first }: { first: Agent }): ReactNode {
  const listed = useAnswer('agents.list', {})
  const [chosen, setChosen] = useState(first.vault)

  return (
    <Loaded query={listed}>
      {({ agents }) => {
        const agent = agents.find(({ vault }) => vault === chosen) ?? first
        return (
          <>
            <div className="row bottom">
              <div className="grow">
                <SelectField
                  label="Agent"
                  value={chosen}
                  options={agents.map(({ vault, name, archived }) => ({
                    value: vault,
                    title: archived ? `${name} (archived)` : name,
                  }))}
                  onChoose={setChosen}
                />
              </div>
              <Button icon={Plus} onClick={() => showOverlay('new-agent')}>
                New agent
              </Button>
            </div>
            <ArchivedNotice agent={agent} />
            <AgentSettings agent={agent} />
          </>
        )
      }}
    </Loaded>
  )
}
