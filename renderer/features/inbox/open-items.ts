import { allPages, type InboxItem } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'

/** Everything in the inbox, through all of its pages. */
export function openItems(): Promise<InboxItem[]> {
  return allPages(async (cursor) => {
    const page = await call('inbox.list', { cursor })
    return [page.items, page.next]
  })
}
