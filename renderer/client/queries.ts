import {
  keepPreviousData,
  QueryClient,
  useInfiniteQuery,
  type UseInfiniteQueryResult,
  useMutation,
  type UseMutationResult,
  useQuery,
  type UseQueryResult,
} from '@tanstack/react-query'
import { type Input, type MethodName, methods, type Output } from '../../main/contract/index.ts'
import { coalesced } from './coalesced.ts'
import { outdatedBy } from './outdated-by.ts'
import { call, onEvent } from './runtime.ts'

export const queryClient = new QueryClient({
  defaultOptions: {
    // An answer holds until an event outdates it, and the runtime is there without a network.
    queries: { staleTime: Infinity, retry: false, networkMode: 'always' },
    mutations: { networkMode: 'always', gcTime: 0 },
  },
})

interface AnswerOptions {
  enabled?: boolean
  /** Shows the last answer while a new input is being asked, as a search box wants. */
  keepPrevious?: boolean
  /** For an answer that no event outdates: it is forgotten when it leaves the screen. */
  once?: boolean
  /** For an answer that changes without an event: it is asked again this often while on screen. */
  everyMs?: number
}

/** A method's answer, asked again whenever an event outdates it. */
export function useAnswer<Name extends MethodName>(
  method: Name,
  input: Input<Name>,
  { enabled = true, keepPrevious = false, once = false, everyMs }: AnswerOptions = {},
): UseQueryResult<Output<Name>> {
  return useQuery<Output<Name>>({
    queryKey: [method, input],
    queryFn: () => call(method, input),
    enabled,
    refetchInterval: everyMs,
    ...(once && { gcTime: 0 }),
    ...(keepPrevious && { placeholderData: keepPreviousData }),
  })
}

type PagedMethod =
  | 'actions.list'
  | 'audit.list'
  | 'cadences.feed'
  | 'claims.timeline'
  | 'conversations.list'
  | 'councils.list'
  | 'gate.falseAlarms'
  | 'governed.list'
  | 'inbox.list'
  | 'notes.list'
  | 'notices.list'
  | 'projects.modules'
  | 'runs.list'
  | 'senses.chronology'
  | 'vaults.activity'

/** The pages of a list that have been asked for so far. */
export function usePages<Name extends PagedMethod>(
  method: Name,
  input: Input<Name>,
  { everyMs, once }: Pick<AnswerOptions, 'everyMs' | 'once'> = {},
): UseInfiniteQueryResult<Output<Name>[]> {
  return useInfiniteQuery({
    queryKey: [method, input, 'pages'],
    queryFn: ({ pageParam }) => call(method, { ...input, cursor: pageParam }),
    refetchInterval: everyMs,
    ...(once && { gcTime: 0 }),
    initialPageParam: null as string | null,
    getNextPageParam: (page: { next?: string }) => page.next,
    select: ({ pages }) => pages as Output<Name>[],
  })
}

/** Something that a person sets off, with its progress and its failure. */
export function useAction<Result, Argument = void>(
  action: (argument: Argument) => Promise<Result>,
): UseMutationResult<Result, Error, Argument> {
  return useMutation({ mutationFn: action })
}

/** Resolves once every answer of a method that is on screen has been asked again. */
export async function refresh(method: string): Promise<void> {
  const filter = { queryKey: [method] }

  // An answer that is already on its way may have been read before the change.
  const onTheirWay = queryClient.getQueryCache().findAll({ ...filter, fetchStatus: 'fetching' })
  await Promise.allSettled(onTheirWay.flatMap(({ promise }) => promise ?? []))
  await queryClient.invalidateQueries(filter, { cancelRefetch: false })
}

export function keepAnswersFresh(): void {
  const everything = Object.keys(methods)
  const refreshers = new Map(everything.map((name) => [name, coalesced(() => refresh(name))]))

  onEvent(({ type }) => {
    const outdated = type === 'stream.reset' ? everything : outdatedBy[type]
    outdated?.forEach((name) => refreshers.get(name)?.())
  })
}
