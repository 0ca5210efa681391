import type { ReactNode } from 'react'
import type { ActionEntry, Agent } from '../../../main/contract/index.ts'
import { usePages } from '../../client/queries.ts'
import { goTo } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { Time } from '../../ui/marks.tsx'
import { Loaded, ShowMore } from '../../ui/states.tsx'
import './activity.css'
import { looks } from './looks.tsx'

/** What other programs have done, or tried, with an agent's rights. */
export function AgentActivity({ agent }: { agent: Agent }): ReactNode {
  const pages = usePages('actions.list', { agent: agent.name })

  return (
    <div className="activity" role="log" aria-label={`Done as ${agent.name}`} tabIndex={0}>
      <Loaded query={pages}>
        {(loaded) => {
          const actions = loaded.flatMap((page) => page.actions)
          if (actions.length > 0) return actions.map((it) => <Entry key={it.id} action={it} />)
          return (
            <p className="hint">
              When another program uses {agent.name}’s memory, or a fence refuses it, that shows
              here.
            </p>
          )
        }}
      </Loaded>
      <ShowMore query={pages} />
    </div>
  )
}

function Entry({ action: { state, summary, via, error, at } }: { action: ActionEntry }): ReactNode {
  const { mark, word } = looks[state]

  return (
    <div className="activity-entry" data-status={state}>
      <span className="activity-mark">{mark}</span>
      <div className="grow">
        <p>
          {word && <strong>{word}: </strong>}
          {summary}
        </p>
        {error && <p className="hint">{error.message}</p>}
        <p className="hint">
          {via} · <Time at={at} />
        </p>
      </div>
      {state === 'waiting' && (
        <Button small onClick={() => goTo('inbox')}>
          Answer
        </Button>
      )}
    </div>
  )
}
