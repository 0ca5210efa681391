import type { ReactNode } from 'react'
import type { SenseNotice } from '../../../main/contract/index.ts'
import { usePages } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Fold } from '../../ui/fold.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { Section } from '../../ui/section.tsx'
import { Loaded, ShowMore } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toasts.tsx'

/** Draws nothing until there has been a notice. */
export function NoticeList({ onlyUnread }: { onlyUnread?: boolean }): ReactNode {
  const listed = usePages('notices.list', {})
  const markRead = () => void call('notices.markRead', {}).catch(toastFailure)

  return (
    <Loaded query={listed}>
      {(pages) => {
        const notices = pages.flatMap((page) => page.notices)
        const unread = notices.filter(({ state }) => state !== 'read')
        const read = onlyUnread ? [] : notices.filter(({ state }) => state === 'read')
        if (unread.length + read.length === 0) return null

        const action = unread.length > 0 && (
          <Button small onClick={markRead}>
            Mark as read
          </Button>
        )
        return (
          <Section title="Notices" action={action}>
            {unread.length > 0 && <Notices notices={unread} />}
            {read.length > 0 && (
              <Fold title="Earlier notices">
                <Notices notices={read} />
              </Fold>
            )}
            <ShowMore query={listed} />
          </Section>
        )
      }}
    </Loaded>
  )
}

function Notices({ notices }: { notices: SenseNotice[] }): ReactNode {
  return (
    <ul className="card divided">
      {notices.map(({ id, at, from, text, state }) => (
        <li key={id} className="row">
          <p className="grow as-typed">
            <strong>{from}:</strong> {text}
          </p>
          {state === 'waiting' && <Tag>kept for your return</Tag>}
          <Time at={at} />
        </li>
      ))}
    </ul>
  )
}
