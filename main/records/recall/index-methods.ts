import type { Caller, Handlers } from '../../base/caller.ts'
import { sum } from '../../base/sums.ts'
import type { IndexStatus, LeftOver } from '../../contract/index.ts'
import type { EmbedderChoice } from './embedders.ts'
import { countUnembedded, embeddingOf } from './indexing/embedding.ts'
import type { Indexer } from './indexing/indexer.ts'
import type { RecallNeeds } from './needs.ts'
import { knownAs, shelvesOf, withNames } from './scope.ts'
import { among, kindOf } from './shelves.ts'

const mostLeft = 1000
const notReadYet = 'It has not been read yet.'

export function createIndexMethods(
  needs: RecallNeeds,
  indexer: Indexer,
  embedders: EmbedderChoice,
): Handlers<`index.${string}`> {
  const { store } = needs

  const visibleTo = (caller: Caller, vault?: string) =>
    shelvesOf(caller, needs.vaults().visible(caller, vault), 'all')

  /** What another person's server has made of the household's notes is that person's business. */
  function modelsOf(caller: Caller, shelf: number): string[] {
    const own = embedders.ofCaller(caller).map(({ id }) => id)
    return embedders.ofShelf(shelf).flatMap(({ id }) => (own.includes(id) ? [id] : []))
  }

  function status(caller: Caller): IndexStatus {
    const shelves = visibleTo(caller)
    const list = JSON.stringify(shelves)
    const sizes = store.all<{ id: number; sources: number; passages: number }>(
      `SELECT id, sources, passages FROM shelves WHERE id IN ${among}`,
      list,
    )
    const sourcesOf = (kind: string) =>
      sum(sizes, ({ id, sources }) => (kindOf(id) === kind ? sources : 0))
    const marked = (column: string) =>
      store.one<{ count: number }>(
        `SELECT count(*) AS count FROM sources WHERE ${column} IS NOT NULL AND shelf IN ${among}`,
        list,
      ).count
    const jobs = shelves.flatMap((shelf) =>
      modelsOf(caller, shelf).map((model) => ({ shelf, model })),
    )
    const problems = [
      ...shelves.map((shelf) => indexer.problemOf(shelf)),
      ...jobs.map(({ shelf, model }) => indexer.problemOf(shelf, model)),
    ].flatMap((problem) => problem?.toJSON() ?? [])

    return {
      embedder: embedders.ofCaller(caller)[0]?.title ?? null,
      reranks: needs.encoders.reranker() !== undefined,
      notes: sourcesOf('note'),
      conversations: sourcesOf('conversation'),
      passages: sum(sizes, ({ passages }) => passages),
      unread: marked('due'),
      unembedded: sum(jobs, ({ shelf, model }) => countUnembedded(store, shelf, model)),
      unvalidated: marked('unvalidated'),
      isWorking: indexer.isWorking(),
      problems: [...new Map(problems.map((problem) => [problem.message, problem])).values()],
    }
  }

  /** With `only`, what is due of that source alone. */
  function leftOn(caller: Caller, shelf: number, only: number | null = null): LeftOver[] {
    const select = (why: string, where: string, ...values: (string | number)[]) =>
      store.all<LeftOver>(
        `SELECT ${knownAs} AS id, ${why} AS why FROM sources ${withNames}
         WHERE ${where} AND sources.id = coalesce(?, sources.id) LIMIT ${mostLeft}`,
        ...values,
        only,
      )
    const unread = indexer.problemOf(shelf)?.message ?? notReadYet

    return [
      ...select('?', 'shelf = ? AND due IS NOT NULL', unread, shelf),
      ...select('sources.unvalidated', 'shelf = ? AND sources.unvalidated IS NOT NULL', shelf),
      ...modelsOf(caller, shelf).flatMap((model) =>
        select(
          '?',
          `sources.id IN (SELECT source FROM passages INDEXED BY passages_by_shelf
                          WHERE shelf = ? AND ordinal > 0 AND serial > ?)`,
          indexer.problemOf(shelf, model)?.message ?? 'It has not been embedded yet.',
          shelf,
          embeddingOf(store, shelf, model)?.serial ?? 0,
        ),
      ),
    ]
  }

  return {
    'index.status': (_input, caller) => status(caller),

    'index.read'({ id }, caller) {
      const { source, shelf, revision, passages, newest } = store.one<
        Record<'source' | 'shelf' | 'passages' | 'newest', number> & { revision: string | null }
      >(
        `SELECT sources.id AS source, sources.shelf, revision, count(serial) AS passages,
                coalesce(max(serial), 0) AS newest
         FROM sources LEFT JOIN passages ON source = sources.id AND ordinal > 0 WHERE note_id = ?`,
        needs.vaults().numberOf(caller, id),
      )
      const embeddedBy = modelsOf(caller, shelf).filter(
        (model) => passages > 0 && (embeddingOf(store, shelf, model)?.serial ?? 0) >= newest,
      )
      return { revision, passages, embeddedBy, due: leftOn(caller, shelf, source)[0]?.why }
    },

    async 'index.settle'(_input, caller) {
      await indexer.settle()
      const left = visibleTo(caller).flatMap((shelf) => leftOn(caller, shelf))
      const firstReasons = new Map(left.toReversed().map((each) => [each.id, each]))
      return { left: [...firstReasons.values()].reverse().slice(0, mostLeft) }
    },

    async 'index.rebuild'({ vault, wait }, caller) {
      const shelves = JSON.stringify(visibleTo(caller, vault))
      store.run(`UPDATE sources SET due = 'whole' WHERE shelf IN ${among}`, shelves)
      if (wait) await indexer.settle()
      else indexer.nudge()
      return status(caller)
    },
  }
}
