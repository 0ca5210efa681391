import { ClipboardCheck } from 'lucide-react'
import type { ReactNode } from 'react'
import { useAnswer } from '../../client/queries.ts'
import { usePlace } from '../../shell/navigation.ts'
import { Button } from '../../ui/button.tsx'
import { describeNeed, type Need, needsOf } from './attention.ts'
import './claims-button.css'
import { buttonId, toggleClaims, useClaimsPane } from './pane-state.ts'
import { useClaimsOn, useRereadOnFocus } from './use-claims.ts'

const signs = { refuted: '×', waiting: '?', unverified: '', unreadable: '!' }

/** For the top bar. Someone who has only ever chatted does not see it. */
export function ClaimsButton(): ReactNode {
  const isOn = useClaimsOn()
  const { data, isError } = useAnswer('claims.overview', {}, { enabled: isOn })
  const subjects = data?.subjects ?? []
  useRereadOnFocus('claims.overview', isOn && subjects.some(({ kind }) => kind === 'project'))

  const isAtWork = usePlace((place) => place.screen === 'work')
  const shown = useClaimsPane((pane) => pane.shown)
  if (!isOn || !(subjects.length > 0 || isAtWork || shown)) return null

  const needs = isError ? [] : needsOf(subjects)
  const dot: Need['kind'] | undefined = isError ? 'unreadable' : needs[0]?.kind
  const detail = isError ? 'could not be read' : needs.map(describeNeed).join(', ')
  const label = detail ? `Claims: ${detail}` : 'Claims'

  return (
    <Button
      id={buttonId}
      look="quiet"
      icon={ClipboardCheck}
      data-square
      aria-label={label}
      title={label}
      aria-expanded={shown}
      onClick={toggleClaims}
    >
      {dot && <span className="claims-dot" data-need={dot} data-sign={signs[dot]} />}
    </Button>
  )
}
