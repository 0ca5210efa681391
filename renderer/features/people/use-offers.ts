import { useEffect, useMemo } from 'react'
import { isAdult, isOfferedWork, type Offers } from '../../../main/contract/index.ts'
import { refresh, useAnswer } from '../../client/queries.ts'
import { onEvent } from '../../client/runtime.ts'
import { useClaimsOn } from '../claims/use-claims.ts'
import { useMe, usePeople } from './use-people.ts'

/** Which of the window's commands are of use to whoever is at it. */
export function useOffers(): Offers {
  const me = useMe()
  const company = (usePeople()?.length ?? 0) > 1
  const passcode = me?.hasPasscode === true

  // For a child or a guest, the runtime's answer is the rule.
  const mustAsk = me !== undefined && !isAdult(me.role)
  const tabs = useAnswer('terminals.list', {}, { enabled: mustAsk })
  const terminal = !mustAsk || tabs.isSuccess
  useEffect(
    () => onEvent(({ type }) => void (type === 'children.changed' && refresh('terminals.list'))),
    [],
  )

  const claims = useClaimsOn()
  const agents = useAnswer('agents.list', {}).data?.agents ?? []
  const work = me !== undefined && isOfferedWork(me, agents)
  const adult = me !== undefined && isAdult(me.role)

  return useMemo(
    () => ({ company, passcode, terminal, claims, work, adult }),
    [company, passcode, terminal, claims, work, adult],
  )
}
