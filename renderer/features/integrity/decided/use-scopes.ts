import { type GovernedScope, isAdult } from '../../../../main/contract/index.ts'
import { useAnswer } from '../../../client/queries.ts'
import { useMe } from '../../people/use-people.ts'
import { scopeTitle } from './wording.ts'

export interface ScopeOption {
  value: string
  title: string
  scope: GovernedScope
}

export function scopeOption(scope: GovernedScope): ScopeOption {
  const value = scope.kind === 'household' ? scope.kind : `${scope.kind} ${scope.name}`
  return { value, title: scopeTitle(scope), scope }
}

/** Whom this person's entries can bind. A child reads the household's, and changes none. */
export function useScopes(to: 'read' | 'change'): ScopeOption[] {
  const role = useMe()?.role ?? 'guest'
  const agents = useAnswer('agents.list', {}).data?.agents ?? []
  const projects = useAnswer('projects.list', {}).data?.projects ?? []
  const withHousehold = to === 'read' ? role !== 'guest' : isAdult(role)

  return [
    ...agents.map(({ name }) => scopeOption({ kind: 'agent', name })),
    ...projects.map(({ name }) => scopeOption({ kind: 'project', name })),
    ...(withHousehold ? [scopeOption({ kind: 'household' })] : []),
  ]
}
