import { structuredPatch } from 'diff'
import { type ReactNode, useMemo } from 'react'
import type { PublishedVersion } from '../../../main/contract/index.ts'
import { useAction } from '../../client/queries.ts'
import { call } from '../../client/runtime.ts'
import { Button } from '../../ui/button.tsx'
import { Diff } from '../../ui/diff.tsx'
import { toEditable } from '../../ui/editable-text.ts'
import { Fold, Verbatim } from '../../ui/fold.tsx'
import { Tag, Time } from '../../ui/marks.tsx'
import { ErrorNotice } from '../../ui/notice.tsx'
import { Loaded } from '../../ui/states.tsx'
import { type Definition, kindOf, kinds, textOf, useDefinition } from './definitions.ts'

/** Past this many changed lines, a diff would stall the window. */
const longestEdit = 1000

export function Versions({ active }: { active: Definition }): ReactNode {
  return (
    <ul className="card divided" aria-label="Versions">
      {active.versions.map((published) => (
        <VersionRow key={published.version} active={active} published={published} />
      ))}
    </ul>
  )
}

function VersionRow({
  active,
  published,
}: {
  active: Definition
  published: PublishedVersion
}): ReactNode {
  const { version, author, at } = published
  const { methods } = kinds[kindOf(active)]
  const activating = useAction(() => call(`${methods}.activate`, { name: active.name, version }))
  const isActive = version === active.activeVersion

  return (
    <li>
      <div className="row">
        <strong>v{version}</strong>
        <span className="soft truncate">
          by {author.name}
          {author.kind === 'agent' && ', an agent'}
        </span>
        <Time at={at} />
        <span className="grow" />
        {isActive ? (
          <Tag>Active</Tag>
        ) : (
          <Button
            small
            aria-label={`Make active: v${version}`}
            busy={activating.isPending}
            onClick={() => activating.mutate()}
          >
            Make active
          </Button>
        )}
      </div>
      <ErrorNotice error={activating.error} />
      <Fold title={`View v${version}`}>
        <VersionText active={active} version={version} />
      </Fold>
      {!isActive && (
        <Fold title={`What changes from v${active.activeVersion} to v${version}`}>
          <VersionText compared active={active} version={version} />
        </Fold>
      )}
    </li>
  )
}

function VersionText(props: {
  active: Definition
  version: number
  compared?: boolean
}): ReactNode {
  const { active, version, compared } = props
  const read = useDefinition(kindOf(active), active.name, version)

  return (
    <Loaded query={read}>
      {(other) =>
        compared ? (
          <Changes before={textOf(active)} after={textOf(other)} />
        ) : (
          <Verbatim value={textOf(other)} />
        )
      }
    </Loaded>
  )
}

function Changes({ before, after }: { before: string; after: string }): ReactNode {
  const diff = useMemo(() => {
    const options = { context: 3, maxEditLength: longestEdit }
    const patch = structuredPatch('', '', toEditable(before), toEditable(after), '', '', options)
    return patch?.hunks
      .flatMap(({ lines }) => ['@@', ...lines.filter((line) => !line.startsWith('\\'))])
      .join('\n')
  }, [before, after])

  if (diff === undefined)
    return <p className="hint">They differ too much to be compared line by line.</p>
  return <Diff diff={diff} />
}
