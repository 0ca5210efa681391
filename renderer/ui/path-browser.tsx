import { CornerLeftUp, History, type LucideIcon } from 'lucide-react'
import type { ReactNode } from 'react'
import { failureOf } from '../client/failures.ts'
import { TextField } from './fields.tsx'
import { ListItem, moveWithArrows } from './list-item.tsx'
import './path-browser.css'
import { Loading } from './states.tsx'

export interface PathEntry {
  icon: LucideIcon
  name: string
  path: string
  /** Set for a file, which is chosen and not entered. */
  size?: string
}

interface PathBrowserProps {
  labels: Record<'field' | 'list', string>
  path: string
  onPath: (path: string) => void
  /** Undefined while it is being read. */
  listing:
    { folder: string; parent: string | null; entries: PathEntry[]; leftOut: number } | undefined
  error: unknown
  /** Offered while the field is empty. */
  recent?: string[]
  children?: ReactNode
}

/** A path field with what lies there. A browser's own picker would not tell the path. */
export function PathBrowser(props: PathBrowserProps): ReactNode {
  const { labels, path, onPath, listing, error, recent = [], children } = props

  const item = ({ icon: Icon, name, path: to, size }: PathEntry) => (
    <ListItem
      key={to}
      title={to}
      current={size !== undefined && to === path}
      onClick={({ currentTarget }) => {
        if (size === undefined) keepFocusInList(currentTarget)
        onPath(to)
      }}
    >
      <Icon /> <span className="truncate grow">{name}</span>
      {size !== undefined && <span className="caption">{size}</span>}
    </ListItem>
  )

  return (
    <div className="stack tight">
      <TextField
        label={labels.field}
        placeholder="Type a path, or choose below"
        required
        value={path}
        onText={onPath}
      />
      <div
        className="path-browser"
        role="group"
        aria-label={labels.list}
        tabIndex={-1}
        onKeyDown={moveWithArrows}
      >
        {path === '' && recent.length > 0 && (
          <>
            <p className="list-remark caption">Recent</p>
            {recent.map((to) => item({ icon: History, name: to, path: to }))}
          </>
        )}
        {error ? <p className="list-remark">{failureOf(error).message}</p> : null}
        {!error && !listing && <Loading />}
        {!error && listing && (
          <div key={listing.folder}>
            <p className="list-remark caption truncate">In {listing.folder}</p>
            {listing.parent !== null &&
              item({ icon: CornerLeftUp, name: 'The folder above', path: listing.parent })}
            {listing.entries.map(item)}
            {listing.leftOut > 0 && (
              <p className="list-remark">
                And {listing.leftOut.toLocaleString()} more. Type the path.
              </p>
            )}
          </div>
        )}
      </div>
      {children}
    </div>
  )
}

/** The folder that was chosen is about to go, and would take the focus with it. */
function keepFocusInList(item: HTMLElement): void {
  const list = item.closest<HTMLElement>('.path-browser')
  list?.focus()
  list?.scrollTo(0, 0)
}
