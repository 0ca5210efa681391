import { CornerLeftUp, Folder, History } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { failureOf } from '../../client/failures.ts'
import { TextField } from '../../ui/fields.tsx'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Loading } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import { Notice } from '../../ui/notice.tsx'
import './folder-browser.css'

interface FolderBrowserProps {
  /** Empty shows the person's home folder. */
  path: string
  recent?: string[]
  /** Whether to warn of a folder that cannot be granted. */
  isForAgents?: boolean
  onPath: (path: string) => void
}

/** A path field with the folders that lie there. A browser's own picker would not tell the path. */
export function FolderBrowser({
  path,
  recent = [],
  isForAgents = true,
  onPath,
}: FolderBrowserProps): ReactNode {
  const list = useRef<HTMLDivElement>(null)
  const shown = useSettled(path) || '~'
  const browsed = useAnswer('terminals.browse', { path: shown }, { once: true, keepPrevious: true })
  const { data, error } = browsed

  /** The item that was chosen is about to go, and would take the focus with it. */
  function go(to: string): void {
    onPath(to)
    list.current?.focus()
    list.current?.scrollTo(0, 0)
  }

  const item = (Icon: typeof Folder, title: string, to: string) => (
    <ListItem key={to} title={to} onClick={() => go(to)}>
      <Icon /> <span className="truncate">{title}</span>
    </ListItem>
  )

  return (
    <div className="stack tight">
      <TextField
        label="Path"
        placeholder="Type a path, or choose below"
        required
        value={path}
        onText={onPath}
      />
      <div
        ref={list}
        className="folder-browser"
        role="group"
        aria-label="Folders"
        tabIndex={-1}
        onKeyDown={moveWithArrows}
      >
        {path === '' && recent.length > 0 && (
          <>
            <p className="list-remark caption">Recent</p>
            {recent.map((to) => item(History, to, to))}
          </>
        )}
        {error && <p className="list-remark">{failureOf(error).message}</p>}
        {!error && !data && <Loading />}
        {!error && data && (
          <div key={data.path}>
            <p className="list-remark caption truncate">In {data.path}</p>
            {data.parent !== null && item(CornerLeftUp, 'The folder above', data.parent)}
            {data.folders.map((folder) => item(Folder, folder.name, folder.path))}
            {data.leftOut > 0 && (
              <p className="list-remark">
                And {data.leftOut.toLocaleString()} more. Type the path.
              </p>
            )}
          </div>
        )}
      </div>
      {isForAgents && path !== '' && !error && data?.refusal && (
        <Notice tone="attention">
          <p>This folder holds data that is closed to agents. Choose one inside it.</p>
        </Notice>
      )}
    </div>
  )
}
