import type { Me, Person } from '../../../main/contract/index.ts'
import { useAnswer } from '../../client/queries.ts'

/** Whoever is at the window. Undefined only for the moment before the app has loaded it. */
export function useMe(): Me | undefined {
  return useAnswer('people.me', {}).data
}

export function usePeople(): Person[] | undefined {
  return useAnswer('people.list', {}).data?.people
}
