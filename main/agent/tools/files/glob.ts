import { z } from 'zod'
import { excerpt } from '../../../base/text.ts'
import { type Tool, wordless } from '../../../guards/pipeline/index.ts'
import { toolArguments } from '../arguments.ts'
import { expandBraces, placeOf, searchArea, searchPattern, walksOf } from './search-scopes.ts'
import type { Searchers } from './searchers.ts'

const input = toolArguments({
  pattern: searchPattern.describe('Such as * or **/*.md'),
  path: z.string().optional().describe('The folder; by default my workspace'),
})

export function createGlob(searchers: Searchers): Tool<z.infer<typeof input>> {
  return {
    name: 'Glob',
    description: 'I list the files and folders whose paths match a pattern, newest first.',
    offeredWith: ['Glob'],
    input,
    async plan({ pattern, path }, actor) {
      const area = await searchArea(path, expandBraces(pattern), actor)
      return {
        summary: `Find ${excerpt(pattern, 80)}${placeOf(area)}`,
        admittedBy: ['Glob'],
        effects: walksOf(area),
        governed: wordless,
        run: async (signal) => ({ text: await searchers.run(area, undefined, signal) }),
      }
    },
  }
}
