import { Play } from 'lucide-react'
import type { ReactNode } from 'react'
import type { Output } from '../../../main/contract/index.ts'
import { refresh, useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { ErrorNotice, Notice } from '../../ui/notice.tsx'
import { LedgerFailure, UnrunChecks } from './ledger-view.tsx'

/** `hash` is the project's version now. A verdict is shown only while it is about that one. */
export function VerifyProject({ name, hash }: { name: string; hash: string }): ReactNode {
  const verifying = useAction(async () => {
    const verified = await call('projects.verify', { name })
    await refresh('claims.list')
    return verified
  })

  return (
    <div className="stack tight">
      <div className="row">
        <Button icon={Play} busy={verifying.isPending} onClick={() => verifying.mutate()}>
          {verifying.isPending ? 'Verifying…' : 'Verify now'}
        </Button>
      </div>
      <ErrorNotice error={verifying.error} />
      {verifying.data && <Verdict verified={verifying.data} hash={hash} />}
    </div>
  )
}

function Verdict(props: { verified: Output<'projects.verify'>; hash: string }): ReactNode {
  const { verified, hash } = props
  const skipped = verified.subjects
    .flatMap(({ claims }) => claims.flatMap(({ checks }) => checks))
    .filter(({ lastVerify }) => lastVerify.state === 'skipped' && lastVerify.reason !== 'policy')
  const isCurrent = verified.subjects.every(({ version }) => version.hash === hash)

  return (
    <>
      <LedgerFailure ledger={verified} />
      {skipped.length > 0 && (
        <Notice tone="attention">
          <strong>Not every check ran.</strong>
          <UnrunChecks checks={skipped} />
        </Notice>
      )}
      {isCurrent && (
        <p className="hint" role="status">
          {verified.allSupported
            ? 'Verified: every claim was supported.'
            : 'Done. Not every claim was supported.'}
        </p>
      )}
    </>
  )
}
