import type { Store } from '../../../base/store/index.ts'
import { skillFile } from '../../../contract/index.ts'
import type { ParsedNote } from '../frontmatter.ts'
import { isInstructions, placeInSkill, reviewSkill } from './format.ts'
import { wrappingOf } from './wrapping.ts'

/** A skill is judged as it is written, so that a prompt can list the sound ones without reading any. */
export function indexSkillNote(store: Store, number: number, path: string, note: ParsedNote): void {
  const place = placeInSkill(path)
  if (!place) return

  const { skill, inner } = place
  const ownName = wrappingOf(note) ? inner.slice(0, -'.md'.length) : inner
  const file = isInstructions(inner) ? skillFile : ownName
  const { problem = null, warning = null } = reviewSkill(path, note)
  const row = [number, skill, file, problem, warning]
  store.run('INSERT OR REPLACE INTO skill_notes VALUES (?, ?, ?, ?, ?)', ...row)
}
