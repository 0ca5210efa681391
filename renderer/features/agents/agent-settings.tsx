import { type ReactNode, useState } from 'react'
import { type Agent, isAdult, type ToolToggle, toolToggles } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { openNote, openSettings } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { CopyButton } from '../../ui/copy-button.tsx'
import { ActionDialog } from '../../ui/dialog.tsx'
import { RadioCards, Switch } from '../../ui/fields.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { AgentActivity } from '../activity/agent-activity.tsx'
import { BackgroundTasks } from '../activity/background-tasks.tsx'
import { CadenceSettings } from '../cadences/cadence-settings.tsx'
import { useMe } from '../people/use-people.ts'
import { PromptSettings } from '../prompts/prompt-settings.tsx'
import { AgentStanding } from '../sharing/agent-standing.tsx'
import { WallSettings } from '../wall/wall-settings.tsx'
import { AgentGrants } from './agent-grants.tsx'
import { AgentModels } from './agent-models.tsx'
import { updateAgent } from './update-agent.ts'

const toolHints: Record<ToolToggle, string> = {
  Read: 'Opens files and images',
  Write: 'Creates or replaces files',
  Edit: 'Changes part of a file',
  MultiEdit: 'Several changes at once',
  NotebookEdit: 'Changes Jupyter cells',
  Glob: 'Finds files by name',
  Grep: 'Finds text in files',
  Bash: 'Runs shell commands',
  WebFetch: 'Reads web pages, after your yes',
}

const approvalOptions: { value: Agent['approvals']; title: string; summary: string }[] = [
  {
    value: 'ask',
    title: 'Ask me first',
    summary: 'Every command, and every change to a file, waits for you.',
  },
  {
    value: 'workspace',
    title: 'Free in its workspace',
    summary: 'It changes files there, and runs commands inside the wall, unasked.',
  },
]

/** Each change takes effect at once. */
export function AgentSettings({ agent }: { agent: Agent }): ReactNode {
  const role = useMe()?.role
  const rules = useAnswer('children.ownRules', {}).data?.rules
  // These decide what an agent may do unasked, which for a child or a guest is an adult's to say.
  const isFree = role !== undefined && isAdult(role)

  return (
    <>
      <Section title="Models">
        <AgentModels agent={agent} />
      </Section>

      <PromptSettings agent={agent} />

      <CadenceSettings agent={agent} />

      <AgentStanding agent={agent} />

      {isFree && (
        <Section title="Approvals">
          <div className="card">
            <RadioCards
              label="Before it changes a file or runs a command"
              value={agent.approvals}
              options={approvalOptions}
              onChoose={(approvals) => updateAgent(agent, { approvals })}
            />
          </div>
        </Section>
      )}

      <Section title="Allowed without asking">
        <AgentGrants agent={agent} />
      </Section>

      <Section
        title="Tools"
        hint="Read also lets it read its memory. Write or Edit also lets it change its memory."
      >
        <div className="card field-grid">
          {toolToggles.map((tool) => (
            <Switch
              key={tool}
              label={tool}
              hint={toolHints[tool]}
              on={agent.tools[tool]}
              onSwitch={(on) => updateAgent(agent, { tools: { [tool]: on } })}
            />
          ))}
        </div>
      </Section>

      {isFree && (
        <Section
          title="Granted folders"
          hint="It reads these without asking, and its commands can change them."
        >
          <GrantedFolders agent={agent} />
        </Section>
      )}

      {(isFree || rules?.network) && <WallSettings agent={agent} />}

      <Section title="Background tasks">
        <BackgroundTasks agent={agent} />
      </Section>

      <Section title="Activity from other programs">
        <div className="card activity-card">
          <AgentActivity agent={agent} />
        </div>
      </Section>

      <Section title="Identity">
        <Identity agent={agent} />
      </Section>
    </>
  )
}

function GrantedFolders({ agent }: { agent: Agent }): ReactNode {
  const listed = useAnswer('folders.list', {})

  function grant(role: string, granted: boolean): void {
    const others = agent.folders.filter((other) => other !== role)
    updateAgent(agent, { folders: granted ? [...others, role] : others })
  }

  return (
    <Loaded query={listed}>
      {({ folders }) => (
        <div className="card stack">
          {folders.map(({ role, path }) => (
            <Switch
              key={role}
              label={role}
              hint={path}
              on={agent.folders.includes(role)}
              onSwitch={(on) => grant(role, on)}
            />
          ))}
          {folders.length === 0 && (
            <div className="row">
              <p className="soft grow">No folder has a role yet.</p>
              <Button onClick={() => openSettings('folders')}>Go to Folders</Button>
            </div>
          )}
        </div>
      )}
    </Loaded>
  )
}

function Identity({ agent }: { agent: Agent }): ReactNode {
  const [replacing, setReplacing] = useState(false)

  return (
    <div className="card divided">
      <div className="row">
        <div className="grow">
          <strong>Voice</strong>
          <p className="hint">The note that says who {agent.name} is and how it speaks.</p>
        </div>
        <Button onClick={() => openNote(agent.voice)}>Open the voice note</Button>
      </div>
      <div className="row">
        <div className="grow">
          <strong>Workspace</strong>
          <p className="hint">{agent.workspace}</p>
        </div>
        <CopyButton label="Copy the workspace’s path" text={() => agent.workspace} />
      </div>
      <div className="row">
        <div className="grow">
          <strong>Key</strong>
          <p className="hint">
            <code>{agent.badge}</code> signs its changes to memory.
          </p>
        </div>
        <Button onClick={() => setReplacing(true)}>Replace key</Button>
      </div>

      {replacing && (
        <ActionDialog
          title={`Replace ${agent.name}’s key?`}
          verb="Replace key"
          action={() => call('keys.replace', { agent: agent.name })}
          onClose={() => setReplacing(false)}
        >
          <p>
            Do this if the key is damaged or has leaked. What the old key signed still verifies.
          </p>
        </ActionDialog>
      )}
    </div>
  )
}
