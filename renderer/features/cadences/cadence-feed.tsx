import type { ReactNode } from 'react'
import {
  type CadencePass,
  cadenceWords,
  describeDollars,
  isStillOpen,
} from '../../../main/contract/index.ts'
import { usePages } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Diff } from '../../ui/diff.tsx'
import { Fold } from '../../ui/fold.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { CauseAndRemedy } from '../../ui/notice.tsx'
import { Loaded, ShowMore } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toasts.tsx'
import { MemoryChangeActions } from '../conversation/memory-change.tsx'

const states: Record<CadencePass['state'], { word: string; tone?: 'attention' | 'failure' }> = {
  running: { word: 'running' },
  waiting: { word: 'waits in your inbox', tone: 'attention' },
  changed: { word: 'changed memory' },
  quiet: { word: 'nothing to do' },
  failed: { word: 'failed', tone: 'failure' },
  stopped: { word: 'stopped' },
}

export function CadenceFeed({ agent }: { agent: string }): ReactNode {
  const feed = usePages('cadences.feed', { agent, limit: 8 })

  return (
    <Loaded query={feed}>
      {(pages) =>
        pages[0]?.passes.length === 0 ? (
          <p className="hint">What they do will show here, and each change can be undone.</p>
        ) : (
          <>
            <ol className="card divided" aria-label="What the cadences did">
              {pages
                .flatMap(({ passes }) => passes)
                .map((pass) => (
                  <PassRow key={pass.id} pass={pass} />
                ))}
            </ol>
            <ShowMore query={feed} />
          </>
        )
      }
    </Loaded>
  )
}

function PassRow({ pass }: { pass: CadencePass }): ReactNode {
  const { id, cadence, at, state, summary, failure, surfaced, changes, troubles, cost } = pass

  return (
    <li className="stack tight">
      <div className="row">
        <strong>{cadenceWords[cadence].title}</strong>
        <Tag tone={states[state].tone}>{states[state].word}</Tag>
        <span className="grow hint">{cost ? describeDollars(cost) : ''}</span>
        {isStillOpen(state) && (
          <Button
            small
            look="quiet"
            onClick={() => void call('cadences.stop', { id }).catch(toastFailure)}
          >
            Stop
          </Button>
        )}
        <Time at={at} />
      </div>
      {failure && <CauseAndRemedy failure={failure} />}
      {surfaced && <p>It brought this up: {surfaced}</p>}
      {summary && state !== 'quiet' && <p className="hint">{summary}</p>}
      {changes.map(
        ({ summary: what, change }, index) =>
          change.kind === 'note' && (
            <div key={index} className="row top">
              <div className="grow">
                <Fold title={what}>
                  <Diff diff={change.diff} />
                </Fold>
              </div>
              <MemoryChangeActions change={change} />
            </div>
          ),
      )}
      {troubles.map((trouble, index) => (
        <p key={index} className="hint">
          Not done: {trouble}
        </p>
      ))}
    </li>
  )
}
