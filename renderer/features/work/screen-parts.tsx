import type { UseQueryResult } from '@tanstack/react-query'
import type { ReactNode } from 'react'
import { hasCode } from '../../client/failures.ts'
import { openSubject } from '../../shell/navigation.ts'
import { Screen, ScreenBody } from '../../shell/screen.tsx'
import { Loaded } from '../../ui/states.tsx'

export const backToWork = { label: 'Back to Work', go: (): void => openSubject(null) }

interface LoadedScreenProps<Data> {
  /** For as long as there is nothing to draw the real screen from. */
  title: string
  query: UseQueryResult<Data>
  children: (data: Data) => ReactNode
}

export function LoadedScreen<Data>({ title, query, children }: LoadedScreenProps<Data>): ReactNode {
  const { data, error } = query
  if (data !== undefined && (!error || hasCode(error, 'runtime_unavailable'))) return children(data)

  return (
    <Screen title={title} back={backToWork}>
      <ScreenBody>
        <Loaded query={query}>{() => null}</Loaded>
      </ScreenBody>
    </Screen>
  )
}
