import { toEditable } from '../../ui/editable-text.ts'

export function withoutFrontmatter(text: string): string {
  return toEditable(text).replace(/^---[ \t]*\n(?:[^]*?\n)??---[ \t]*(?:\n|$)/, '')
}
