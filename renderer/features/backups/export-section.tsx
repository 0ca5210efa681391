import { type ReactNode, useState } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { SelectField } from '../../ui/fields.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { ExportRow } from '../leaving/export-row.tsx'

const formats = [
  { value: 'markdown' as const, title: 'Markdown, for reading' },
  { value: 'json' as const, title: 'JSON, for programs' },
]

export function ExportSection(): ReactNode {
  const listed = useAnswer('agents.list', {})
  const [agent, setAgent] = useState('')
  const [format, setFormat] = useState<'markdown' | 'json'>('markdown')

  return (
    <Section
      title="Export"
      hint="Everything of yours, with files and settings, is exported under People."
    >
      <Loaded query={listed}>
        {({ agents }) => (
          <div className="card stack">
            <div className="row">
              <div className="grow">
                <SelectField
                  label="Export from"
                  value={agent}
                  options={[
                    { value: '', title: 'All your agents' },
                    ...agents.map(({ name }) => ({ value: name, title: name })),
                  ]}
                  onChoose={setAgent}
                />
              </div>
              <div className="grow">
                <SelectField label="Format" value={format} options={formats} onChoose={setFormat} />
              </div>
            </div>
            <ExportRow only={{ agent: agent || undefined, format }} />
          </div>
        )}
      </Loaded>
    </Section>
  )
}
