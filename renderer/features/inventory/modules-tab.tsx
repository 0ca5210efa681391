import { FileCode, FlaskConical } from 'lucide-react'
import { type ReactNode, useState } from 'react'
import type { ModuleRow, Project } from '../../../main/contract/index.ts'
import { usePages } from '../../client/queries.ts'
import { Button } from '../../ui/button.tsx'
import { SearchBox } from '../../ui/fields.tsx'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Empty, Loaded, ShowMore } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { counted } from '../../ui/wording.ts'
import './inventory.css'
import { ModuleDialog } from './module-dialog.tsx'

export function ModulesTab({ project: { id } }: { project: Project }): ReactNode {
  const [typed, setTyped] = useState('')
  const [onlyTests, setOnlyTests] = useState(false)
  const [opened, setOpened] = useState<string>()
  const query = useSettled(typed.slice(0, 200), 250)
  const pages = usePages('projects.modules', { id, query, onlyTests }, { once: true })

  return (
    <>
      <div className="row">
        <div className="grow">
          <SearchBox label="Find a path or an exported name" value={typed} onText={setTyped} />
        </div>
        <Button icon={FlaskConical} onClick={() => setOnlyTests(!onlyTests)}>
          {onlyTests ? 'Show all' : 'Only tests'}
        </Button>
      </div>
      <Loaded query={pages}>
        {(all) =>
          all[0]?.total ? (
            <div className="stack tight">
              <p className="hint">{counted(all[0].total, 'module')}</p>
              <div
                className="work-list"
                role="group"
                aria-label="Modules"
                onKeyDown={moveWithArrows}
              >
                {all
                  .flatMap(({ modules }) => modules)
                  .map((module) => (
                    <Row key={module.path} module={module} onOpen={() => setOpened(module.path)} />
                  ))}
              </div>
              <ShowMore query={pages} />
            </div>
          ) : (
            <Empty icon={FileCode} title="No modules">
              {query || onlyTests
                ? 'None matches.'
                : 'The project’s source files will be listed here.'}
            </Empty>
          )
        }
      </Loaded>
      {opened !== undefined && (
        <ModuleDialog
          id={id}
          path={opened}
          onOpen={setOpened}
          onClose={() => setOpened(undefined)}
        />
      )}
    </>
  )
}

function Row({ module, onOpen }: { module: ModuleRow; onOpen: () => void }): ReactNode {
  const { path, lines, isTest, counts } = module
  const figures = [
    counts?.tests ? counted(counts.tests, 'test') : '',
    counts?.exports ? counted(counts.exports, 'export') : '',
    counted(lines, 'line'),
  ]

  return (
    <ListItem onClick={onOpen}>
      {isTest ? <FlaskConical /> : <FileCode />}
      <span className="grow truncate" title={path}>
        {path}
      </span>
      <span className="hint inventory-figure">{figures.filter(Boolean).join(' · ')}</span>
    </ListItem>
  )
}
