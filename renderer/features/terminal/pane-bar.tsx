import {
  Activity,
  Bot,
  ChevronDown,
  Download,
  Ear,
  FolderOpen,
  Play,
  Plus,
  Search,
  SquareTerminal,
  X,
} from 'lucide-react'
import { Tabs } from 'radix-ui'
import type { KeyboardEvent, ReactNode } from 'react'
import type { Agent, TerminalTab } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { showOverlay } from '../../shell/navigation.ts'
import { Button, IconButton } from '../../ui/button.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Menu, type MenuItem } from '../../ui/menu.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { WallBadge } from '../wall/wall-badge.tsx'
import { showTab, startTab, togglePane, usePane } from './pane-state.ts'

interface PaneBarProps {
  tabs: TerminalTab[]
  tab: TerminalTab | undefined
  /** The chosen tab's agent, else the current one. */
  agent: Agent
  agents: Agent[]
  onFind: () => void
  children: ReactNode
}

export function PaneBar({ tabs, tab, agent, agents, onFind, children }: PaneBarProps): ReactNode {
  const { activityShown, forScreenReader } = usePane()
  const clients = useAnswer('clients.list', {})
  const folder = agent.folders.find((role) => role === tab?.folder)
  const here = { agent: agent.name, folder }

  const more: MenuItem[] = [
    ...agents
      .filter(({ name }) => name !== agent.name)
      .map(({ name }) => ({
        title: `New tab for ${name}`,
        icon: Plus,
        run: () => startTab({ agent: name }),
      })),
    ...(clients.data?.clients ?? []).map((client) => ({
      title: client.installed ? `Start ${client.title}` : `Install ${client.title}…`,
      icon: client.installed ? Play : Download,
      run: () => startTab({ ...here, client }),
    })),
    ...(clients.error
      ? [
          {
            title: 'Outside agents are unknown…',
            icon: Bot,
            run: () => toastFailure(clients.error),
          },
        ]
      : []),
    {
      title: `Turn screen reader mode ${forScreenReader ? 'off' : 'on'}`,
      icon: Ear,
      run: () => usePane.setState({ forScreenReader: !forScreenReader }),
    },
  ]

  return (
    <div className="terminal-bar">
      {tabs.length > 0 && (
        <Tabs.List className="terminal-tabs" aria-label="Terminal tabs">
          {tabs.map((each) => (
            <TabButton key={each.id} tab={each} chosen={each === tab} />
          ))}
        </Tabs.List>
      )}
      <IconButton
        small
        icon={Plus}
        label={`New tab for ${agent.name}`}
        onClick={() => startTab(here)}
      />
      <IconButton
        small
        icon={FolderOpen}
        label="Open a folder"
        onClick={() => showOverlay('open-folder')}
      />
      {children}
      <span className="grow" />

      <span className="terminal-clients">
        {clients.data?.clients
          .filter(({ installed }) => installed)
          .map((client) => (
            <Button
              key={client.id}
              small
              look="quiet"
              icon={Play}
              title={`Start ${client.title} as ${agent.name}, in ${folder ?? 'the workspace'}`}
              aria-label={`Start ${client.title}`}
              onClick={() => startTab({ ...here, client })}
            >
              {client.title}
            </Button>
          ))}
      </span>
      <WallBadge agent={agent} />
      {tab && <IconButton small icon={Search} label="Find" onClick={onFind} />}
      <IconButton
        small
        icon={Activity}
        label={`What ${agent.name} has done`}
        aria-pressed={activityShown}
        onClick={() => usePane.setState({ activityShown: !activityShown })}
      />
      <Menu label="More for the terminal" items={tab ? [...more, closing(tab)] : more} />
      <IconButton small icon={ChevronDown} label="Hide the terminal" onClick={togglePane} />
    </div>
  )
}

export function closeTab({ id }: TerminalTab): void {
  call('terminals.close', { id }).catch(toastFailure)
}

function closing(tab: TerminalTab): MenuItem {
  return { title: 'Close this tab', icon: X, danger: true, run: () => closeTab(tab) }
}

function reveal(button: HTMLElement | null): void {
  button?.scrollIntoView({ block: 'nearest', inline: 'nearest' })
}

/** A tab may hold no button, so its cross is for the mouse. The keyboard has Delete and the menu. */
function TabButton({ tab, chosen }: { tab: TerminalTab; chosen: boolean }): ReactNode {
  const Icon = tab.client ? Bot : SquareTerminal
  const place = tab.client ? [tab.title, tab.folder] : [tab.folder ?? tab.title]

  function closeOnDelete({ key, repeat, currentTarget }: KeyboardEvent<HTMLElement>): void {
    if (key !== 'Delete' || repeat) return

    const neighbour = currentTarget.previousElementSibling ?? currentTarget.nextElementSibling
    if (neighbour instanceof HTMLElement) neighbour.focus()
    closeTab(tab)
  }

  return (
    <Tabs.Trigger
      ref={chosen ? reveal : undefined}
      value={tab.id}
      title={tab.cwd}
      aria-keyshortcuts="Delete"
      onClick={() => showTab(tab)}
      onKeyDown={closeOnDelete}
    >
      <Icon />
      <span className="truncate">{[...place, tab.agent].filter(Boolean).join(' · ')}</span>
      {tab.ending ? <em>ended</em> : !tab.walled && <Tag tone="attention">no wall</Tag>}
      <span
        className="terminal-tab-close"
        title="Close this tab"
        aria-hidden
        onMouseDown={(event) => {
          event.preventDefault()
          event.stopPropagation()
        }}
        onClick={(event) => {
          event.stopPropagation()
          closeTab(tab)
        }}
      >
        <X />
      </span>
    </Tabs.Trigger>
  )
}
