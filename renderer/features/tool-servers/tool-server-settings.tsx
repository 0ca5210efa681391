import { Blocks, Plus } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { Agent } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { Section } from '../../ui/section.tsx'
import { Empty, Loaded } from '../../ui/states.tsx'
import { AddServers } from './add-servers.tsx'
import { ServerCard } from './server-card.tsx'
import './tool-servers.css'

export function ToolServerSettings({ agent }: { agent: Agent }): ReactNode {
  const listed = useAnswer('toolServers.list', {})
  const household = useAnswer('agents.list', {})
  const [adding, setAdding] = useState(false)

  const add = (
    <Button icon={Plus} onClick={() => setAdding(true)}>
      Add a server
    </Button>
  )
  return (
    <Section
      title="Tool servers"
      hint="More tools for your agents, from MCP servers. You are asked before a tool is used."
      action={add}
    >
      <Loaded query={listed}>
        {({ servers }) =>
          servers.length === 0 ? (
            <Empty icon={Blocks} title="No tool server yet">
              Paste the lines from a server’s instructions, or load the settings of another app.
            </Empty>
          ) : (
            <Loaded query={household}>
              {({ agents }) => (
                <ul className="stack">
                  {servers.map((server) => (
                    <ServerCard key={server.id} server={server} agents={agents} />
                  ))}
                </ul>
              )}
            </Loaded>
          )
        }
      </Loaded>
      {adding && <AddServers agent={agent} onClose={() => setAdding(false)} />}
    </Section>
  )
}
