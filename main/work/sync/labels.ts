import { newId } from '../../base/ids.ts'
import type { Store } from '../../base/store/index.ts'
import type { Link } from './links.ts'

export function freeLabel(label: string): string {
  return `${label.replace(/-[0-9a-f]{4}$/, '').slice(0, 35)}-${newId().slice(0, 4)}`
}

/** Leaves a label to the other home that pushes under it, which becomes one more machine. */
export function withNewLabel(link: Link): Link {
  const { label, pushed, machines } = link
  const twin = pushed === null ? [] : [{ label, tip: pushed, waiting: 0, refused: [] }]
  return { ...link, label: freeLabel(label), pushed: null, machines: [...machines, ...twin] }
}

/** For the database of a restored home, whose original may still be pushing. */
export function takeNewLabels(store: Store): void {
  const rows = store.all<{ id: number; link: string }>(
    'SELECT vault_id AS id, link FROM sync_links',
  )
  for (const { id, link } of rows) {
    const relabelled = JSON.stringify(withNewLabel(JSON.parse(link) as Link))
    store.run('UPDATE sync_links SET link = ? WHERE vault_id = ?', relabelled, id)
  }
}
