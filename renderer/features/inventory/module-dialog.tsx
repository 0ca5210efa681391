import type { ReactNode } from 'react'
import type { ModuleImport } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { Dialog } from '../../ui/dialog.tsx'
import { Tag } from '../../ui/marks.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded } from '../../ui/states.tsx'
import { counted } from '../../ui/wording.ts'

interface ModuleDialogProps {
  id: string
  path: string
  onOpen: (path: string) => void
  onClose: () => void
}

const mostRows = 500
const whenWords = { load: '', later: 'on demand', types: 'types only' }
/** An import may also lead to a folder, a namespace or a data file. */
const isModule = (target: string) => /\.([cm]?[jt]sx?|pyi?|rs)$/.test(target)

export function ModuleDialog({ id, path, onOpen, onClose }: ModuleDialogProps): ReactNode {
  const read = useAnswer('projects.module', { id, path }, { once: true })
  const linkTo = (target: string) => (
    <button type="button" className="link" onClick={() => onOpen(target)}>
      {target}
    </button>
  )
  const importRow = ({ specifier, target, package: outside, when }: ModuleImport) => (
    <>
      <span className="grow">
        {target && isModule(target) ? linkTo(target) : (target ?? specifier)}
      </span>
      {whenWords[when] && <Tag>{whenWords[when]}</Tag>}
      {!target && <span className="hint">{outside ? 'package' : 'not among the files'}</span>}
    </>
  )

  return (
    <Dialog wide title={path} onClose={onClose}>
      <Loaded query={read}>
        {({ language, lines, counts, exports, imports, importedBy }) => (
          <div className="stack inventory-text">
            <p className="hint">
              {language}, {counted(lines, 'line')}.
              {!counts && ' Croft does not parse this language.'}
            </p>
            {counts && (
              <>
                <Rows
                  title="Exports"
                  rows={exports.map(({ name, kind, line }) => (
                    <>
                      <code className="grow">{name}</code>
                      <span className="hint inventory-figure">
                        {kind}, line {line}
                      </span>
                    </>
                  ))}
                />
                <Rows title="Imports" rows={imports.map(importRow)} />
                <Rows title="Imported by" rows={importedBy.map(linkTo)} />
              </>
            )}
          </div>
        )}
      </Loaded>
    </Dialog>
  )
}

function Rows({ title, rows }: { title: string; rows: ReactNode[] }): ReactNode {
  const cut = rows.length > mostRows ? `The first ${mostRows} of ${rows.length}.` : undefined

  return (
    <Section title={title} hint={rows.length === 0 ? 'Nothing.' : cut}>
      {rows.length > 0 && (
        <ul className="inventory-rows" aria-label={title}>
          {rows.slice(0, mostRows).map((row, index) => (
            <li key={index} className="row">
              {row}
            </li>
          ))}
        </ul>
      )}
    </Section>
  )
}
