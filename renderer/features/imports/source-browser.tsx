import { FileArchive, FileJson, Folder } from 'lucide-react'
import type { ReactNode } from 'react'
import { describeBytes, type Output } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'
import { PathBrowser, type PathEntry } from '../../ui/path-browser.tsx'
import { useSettled } from '../../ui/use-settled.ts'

/** Windows and shells put quotes around a path that is copied. */
export function unquoted(path: string): string {
  return path.trim().replace(/^(["'])(.*)\1$/, '$2')
}

interface SourceBrowserProps {
  path: string
  onPath: (path: string) => void
  /** What the list is called. */
  list?: string
}

export function SourceBrowser({
  list = 'Exports and folders',
  ...props
}: SourceBrowserProps): ReactNode {
  const asked = { path: unquoted(useSettled(props.path)) || undefined }
  const { data, error } = useAnswer('imports.browse', asked, { once: true, keepPrevious: true })

  return (
    <PathBrowser
      {...props}
      labels={{ field: 'File or folder', list }}
      listing={data && { ...data, entries: data.entries.map(entryOf) }}
      error={error}
    />
  )
}

function entryOf({ name, path, bytes }: Output<'imports.browse'>['entries'][number]): PathEntry {
  if (bytes === null) return { icon: Folder, name, path }
  const icon = /\.zip$/i.test(name) ? FileArchive : FileJson
  return { icon, name, path, size: describeBytes(bytes) }
}
