import type { Person } from '../../../main/contract/index.ts'
import { useMe, usePeople } from '../people/use-people.ts'

/** The rest of the household. What depends on there being any stays hidden until they are known. */
export function useOthers(): Person[] {
  const [me, people] = [useMe(), usePeople()]
  return me && people ? people.filter(({ name }) => name !== me.name) : []
}
