import { closeSync, fstatSync, openSync, readFileSync, readSync } from 'node:fs'
import { decodeText, plural } from '../../../base/text.ts'
import { binaryFile, isBinary, withLineFeeds, withoutMark } from './file-contents.ts'
import { isOpenAt } from './held-places.ts'
import { fileLimits, inMegabytes } from './limits.ts'
import { compilePattern, resultsIn, type TextQuery } from './matching-lines.ts'
import { readSafely } from './open-file.ts'
import { createGaps, type Gaps, notFollowed } from './search-gaps.ts'
import { type Entry, matcherOf, type Search, walk } from './walk.ts'

export function findText({ query, ...search }: Search & { query: TextQuery }): string {
  const pattern = compilePattern(query)
  const isWanted = fileFilter(query)
  const gaps = createGaps()
  let searched = 0

  function* results(): Generator<string> {
    for (const entry of walk(search, gaps)) {
      if (!isWanted(entry)) continue
      if (entry.kind === 'link') gaps.skip(notFollowed, entry.name)
      if (entry.kind !== 'file') continue

      const text = readText(entry, search.limits.fileBytes, gaps)
      if (text === undefined) continue

      searched++
      yield* resultsIn({ name: entry.name, text }, pattern, query)
    }
  }

  const rows = pageOf(results(), query)
  const where = query.offset > 0 ? `past offset ${query.offset}` : `in ${plural(searched, 'file')}`
  return gaps.report({ rows, searched, whenNone: `No matches ${where}.` })
}

function pageOf(results: Iterable<string>, { offset, limit }: TextQuery): string[] {
  const page: string[] = []
  let room: number = fileLimits.outputCharacters
  let position = 0

  for (const result of results) {
    if (position++ < offset) continue

    room -= result.length + 1
    if (page.length === limit || (room < 0 && page.length > 0)) {
      return [...page, `[More matches follow. Search again with offset ${position - 1}.]`]
    }
    page.push(result)
  }
  return page
}

function fileFilter({ except, extensions }: TextQuery): (entry: Entry) => boolean {
  const isLeftOut = matcherOf(except.flatMap((glob) => [glob, `${glob}/**`]))
  const hasExtension = (way: string) =>
    extensions?.some((extension) => way.toLowerCase().endsWith(`.${extension}`)) ?? true
  return ({ way, isRoot }) => isRoot ?? (hasExtension(way) && !isLeftOut(way))
}

function readText(entry: Entry, largestBytes: number, gaps: Gaps): string | undefined {
  let file: number | undefined
  try {
    file = openSync(entry.path, readSafely)
    const stats = fstatSync(file)
    const start = Buffer.alloc(8192)

    if (!stats.isFile() || !isOpenAt(file, entry.path)) {
      gaps.miss('replaced by a link', entry.name)
    } else if (stats.nlink > 1 && !entry.isRoot) {
      gaps.miss('hard links, which are searched only when given as path', entry.name)
    } else if (isBinary(start.subarray(0, readSync(file, start, { position: 0 })))) {
      if (entry.isRoot) throw binaryFile(entry.name)
      gaps.skip('binary', entry.name)
    } else if (stats.size > largestBytes) {
      gaps.miss(`over ${inMegabytes(largestBytes)}`, entry.name)
    } else {
      return withLineFeeds(withoutMark(decodeText(readFileSync(file)).text))
    }
  } catch (error) {
    gaps.fail(error, entry.name)
  } finally {
    if (file !== undefined) closeSync(file)
  }
  return undefined
}
