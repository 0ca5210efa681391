import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Time } from '../../ui/marks.tsx'
import { Loaded } from '../../ui/states.tsx'
import { toastFailure } from '../../ui/toasts.tsx'

export function ChildGrants({ name }: { name: string }): ReactNode {
  const listed = useAnswer('children.grants', { name }, { once: true })
  const revoke = (id: string) => void call('children.revokeGrant', { name, id }).catch(toastFailure)

  return (
    <>
      <p className="soft">What {name}’s agents may do without asking again.</p>
      <Loaded query={listed}>
        {({ grants }) => (
          <div className="card divided">
            {grants.map(({ id, agent, scope, at }) => (
              <div key={id} className="row" role="group" aria-label={scope}>
                <span className="grow">
                  <strong>{agent}</strong> · {scope}
                </span>
                <Time at={at} />
                <Button small onClick={() => revoke(id)}>
                  Revoke
                </Button>
              </div>
            ))}
            {grants.length === 0 && (
              <p className="soft">Nothing yet. “Allow more” on an approval adds to this list.</p>
            )}
          </div>
        )}
      </Loaded>
    </>
  )
}
