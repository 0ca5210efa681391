import { guestVaults } from '../../../main/contract/index.ts'

interface NoteAddress {
  vault: string
  path: string
  /** Empty at the vault's root. */
  folder: string
  name: string
}

export function splitNoteId(id: string): NoteAddress {
  const steps = id.replace(/^soul:\/\//, '').split('/')
  const vault = steps.splice(0, steps[0] === guestVaults ? 2 : 1).join('/')
  const folder = steps.slice(0, -1).join('/')
  return { vault, path: steps.join('/'), folder, name: steps.at(-1) ?? '' }
}

/** The id for a path as a person types it, with or without its ending. */
export function noteIdFor(vault: string, typedPath: string): string {
  const path = typedPath.trim().replace(/^\/+/, '')
  return `soul://${vault}/${/\.md$/i.test(path) ? path : `${path}.md`}`
}
