import { posix } from 'node:path'
import { childOf, type Entry } from '../disk.ts'
import type { Step } from '../step.ts'
import { unknown } from '../text.ts'
import { placesOf, type Reach, walk } from '../touches.ts'

/** Plain files differ only in their names, so a few stand for all. */
const samples = { file: 6, folder: 12, link: Infinity }

export interface Listed extends Entry {
  path: string
  place: string
  level: number
}

/** What a walk from a path would print, the path included: each wanted link, and some of the rest. */
export function listUnder(
  step: Step,
  root: string,
  reach: Reach,
  isWanted: (entry: Listed) => boolean,
): string[] {
  const { disk, spend } = step.reading
  const places = placesOf(step, root, reach.keepsLink)
  if (places.length === 0) return [unknown]

  const left = { ...samples }
  const paths: string[] = []
  const consider = (entry: Listed) => {
    spend(1)
    const isNotable =
      entry.kind === 'folder' &&
      disk.territory.home.some((home) => `${home}/`.startsWith(`${entry.place}/`))
    if ((left[entry.kind] > 0 || isNotable) && isWanted(entry)) {
      left[entry.kind]--
      paths.push(entry.path)
    }
  }

  for (const place of places) {
    consider({
      name: posix.basename(root),
      kind: disk.kindAt(place) ?? 'file',
      path: root,
      place,
      level: 0,
    })
    walk(step, place, reach, (path, entry, inner) => {
      consider({ ...entry, path: childOf(root, path), place: inner, level: path.split('/').length })
    })
  }
  return paths
}

/** Stands for the plain files under a folder, without the cost of a walk. */
export function someFileUnder(step: Step, root: string): string {
  const isFile = placesOf(step, root).every((place) => step.reading.disk.kindAt(place) === 'file')
  return isFile ? root : childOf(root, 'some-file')
}
