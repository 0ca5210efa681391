import { isAdult } from '../../../main/contract/index.ts'
import { useMe } from '../people/use-people.ts'

/** What a household agent promises. A child's rules may let adults read their conversations. */
export function useDiscretion(): string {
  const me = useMe()
  return me && isAdult(me.role)
    ? 'What you tell it stays with you.'
    : 'What it remembers of you is kept apart from everyone else.'
}
