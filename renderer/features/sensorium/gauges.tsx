import type { ReactNode } from 'react'
import { gripFloor, type Squeeze } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Tag, Time } from '../../ui/marks.tsx'
import { Loaded } from '../../ui/states.tsx'

const states = {
  unknown: 'no frames',
  rest: 'at rest',
  squeezed: 'squeezed',
  vetoed: 'vetoed: something is near',
}

/** The six gauges as they come in. */
export function Gauges({ replay }: { replay: boolean }): ReactNode {
  const grip = useAnswer('senses.grip', { replay }, { everyMs: 150, once: true })

  return (
    <article className="card stack tight" aria-label="Grip gauges">
      <Loaded query={grip}>
        {({ frames, state, last, at }) => (
          <>
            <header className="row">
              <h3 className="grow">The six gauges</h3>
              {at && <Time at={at} />}
              <Tag tone={state === 'squeezed' ? 'attention' : 'plain'}>{states[state]}</Tag>
            </header>
            <GaugePlots frames={frames} />
            {last && <p className="hint">{describeSqueeze(last)}</p>}
          </>
        )}
      </Loaded>
    </article>
  )
}

/** Each gauge is captioned with its newest deflection or, for what is over, with its `peak`. */
export function GaugePlots({ frames, peak }: { frames: number[][]; peak?: boolean }): ReactNode {
  const top = Math.max(gripFloor * 1.4, ...frames.flat())
  const yOf = (deflection: number) => (100 - (deflection / top) * 100).toFixed(1)
  const lineOf = (gauge: number) =>
    frames.map((frame, index) => `${index === 0 ? 'M' : 'L'}${index} ${yOf(frame[gauge] ?? 0)}`)

  return (
    <div className="gauges">
      {frames.at(-1)?.map((newest, gauge) => (
        <figure key={gauge}>
          <svg
            className="plot"
            viewBox={`0 0 ${Math.max(1, frames.length - 1)} 100`}
            preserveAspectRatio="none"
            aria-hidden
          >
            <path className="plot-bound" d={`M0 ${yOf(gripFloor)} H${frames.length}`} />
            <path d={lineOf(gauge).join('')} />
          </svg>
          <figcaption className="hint row">
            <span className="grow">Gauge {gauge + 1}</span>{' '}
            {peak ? `peak ${Math.max(...frames.map((frame) => frame[gauge] ?? 0))}` : newest}
          </figcaption>
        </figure>
      ))}
    </div>
  )
}

function describeSqueeze({ peak, strength, heldMs, releaseMs }: Squeeze): string {
  return (
    `Last squeeze: ${peak}, which is ${strength.toFixed(2)}× the dashed floor. ` +
    `Held for ${heldMs} ms, and let go in ${releaseMs} ms.`
  )
}
