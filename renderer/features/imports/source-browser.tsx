import { CornerLeftUp, FileArchive, FileJson, Folder } from 'lucide-react'
import { type ReactNode, useRef } from 'react'
import { describeBytes } from '../../../main/contract/index.ts'
import { failureOf } from '../../client/failures.ts'
import { useAnswer } from '../../client/queries.ts'
import { TextField } from '../../ui/fields.tsx'
import { ListItem, moveWithArrows } from '../../ui/list-item.tsx'
import { Loading } from '../../ui/states.tsx'
import { useSettled } from '../../ui/use-settled.ts'
import '../terminal/folder-browser.css'

/** Windows and shells put quotes around a path that is copied. */
export function unquoted(path: string): string {
  return path.trim().replace(/^(["'])(.*)\1$/, '$2')
}

/** A path field with the exports and folders that lie there. A browser's picker tells no path. */
export function SourceBrowser(props: { path: string; onPath: (path: string) => void }): ReactNode {
  const { path, onPath } = props
  const list = useRef<HTMLDivElement>(null)
  const asked = { path: unquoted(useSettled(path)) || undefined }
  const { data, error } = useAnswer('imports.browse', asked, { once: true, keepPrevious: true })

  /** The item that was chosen is about to go, and would take the focus with it. */
  function enter(folder: string): void {
    onPath(folder)
    list.current?.focus()
    list.current?.scrollTo(0, 0)
  }

  const folder = (Icon: typeof Folder, title: string, to: string) => (
    <ListItem key={to} title={to} onClick={() => enter(to)}>
      <Icon /> <span className="truncate">{title}</span>
    </ListItem>
  )
  const file = (name: string, at: string, bytes: number) => (
    <ListItem key={at} title={at} current={at === path} onClick={() => onPath(at)}>
      {/\.zip$/i.test(name) ? <FileArchive /> : <FileJson />}
      <span className="truncate grow">{name}</span>
      <span className="caption">{describeBytes(bytes)}</span>
    </ListItem>
  )

  return (
    <div className="stack tight">
      <TextField
        label="File or folder"
        placeholder="Type a path, or choose below"
        required
        value={path}
        onText={onPath}
      />
      <div
        ref={list}
        className="folder-browser"
        role="group"
        aria-label="Exports and folders"
        tabIndex={-1}
        onKeyDown={moveWithArrows}
      >
        {error && <p className="list-remark">{failureOf(error).message}</p>}
        {!error && !data && <Loading />}
        {!error && data && (
          <div key={data.folder}>
            <p className="list-remark caption truncate">In {data.folder}</p>
            {data.parent !== null && folder(CornerLeftUp, 'The folder above', data.parent)}
            {data.entries.map(({ name, path: at, bytes }) =>
              bytes === null ? folder(Folder, name, at) : file(name, at, bytes),
            )}
            {data.leftOut > 0 && (
              <p className="list-remark">
                And {data.leftOut.toLocaleString()} more. Type the path.
              </p>
            )}
          </div>
        )}
      </div>
    </div>
  )
}
