import type { ReactNode } from 'react'
import { type EvidenceView, senseFields } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Notice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { Table } from '../../ui/table.tsx'
import { GaugePlots } from './gauges.tsx'

export function EvidenceDialog({ id, onClose }: { id: number; onClose: () => void }): ReactNode {
  const read = useAnswer('senses.evidence', { id }, { once: true })

  return (
    <Dialog title="The readings behind it" wide onClose={onClose}>
      <Loaded query={read}>
        {({ entry, evidence }) => (
          <div className="stack">
            <p>{entry.text}</p>
            {entry.replay !== undefined && (
              <Notice tone="attention">These come from the replay “{entry.replay}”.</Notice>
            )}
            <GaugePlots
              peak
              frames={evidence.flatMap(({ channels }) => (channels ? [channels] : []))}
            />
            <div
              className="evidence-rows"
              tabIndex={0}
              role="group"
              aria-label="Readings, newest first"
            >
              <Table
                label="Readings"
                headings={['Time', 'Source', 'Field', 'As reported', 'Weight']}
                rows={evidence.toReversed().map(rowOf)}
              />
            </div>
          </div>
        )}
      </Loaded>
    </Dialog>
  )
}

function rowOf({ at, source, field, value, raw, weight }: EvidenceView): ReactNode[] {
  const time = new Date(at).toLocaleTimeString(undefined, {
    hour: 'numeric',
    minute: '2-digit',
    second: '2-digit',
    fractionalSecondDigits: raw && 2,
  })
  return [time, source, senseFields[field].title, raw?.join(' ') ?? value, weight.toFixed(2)]
}
