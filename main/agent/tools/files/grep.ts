import { z } from 'zod'
import { excerpt } from '../../../base/text.ts'
import { CroftError } from '../../../contract/index.ts'
import { type Tool, wordless } from '../../../guards/pipeline/index.ts'
import { toolArguments, wholeNumber } from '../arguments.ts'
import type { TextQuery } from './matching-lines.ts'
import { fileLimits } from './limits.ts'
import { expandBraces, placeOf, searchArea, searchPattern, walksOf } from './search-scopes.ts'
import type { Searchers } from './searchers.ts'

const input = toolArguments(
  {
    pattern: searchPattern.describe('A regular expression (RE2)'),
    path: z.string().optional().describe('A file or folder; by default my workspace'),
    glob: z.string().optional().describe('Only these files, such as *.{md,txt}'),
    type: z.string().optional().describe('Only this kind of file, such as py'),
    output_mode: z.enum(['content', 'files_with_matches', 'count']).optional(),
    '-i': z.boolean().optional().describe('Ignore case'),
    '-n': z.boolean().optional().describe('Line numbers; on by default'),
    '-A': wholeNumber.optional().describe('Lines after'),
    '-B': wholeNumber.optional().describe('Lines before'),
    '-C': wholeNumber.optional().describe('Lines around'),
    multiline: z.boolean().optional(),
    head_limit: wholeNumber.optional(),
    offset: wholeNumber.optional().describe('Results to skip'),
  },
  { file_path: 'path', include: 'glob', context: '-C' },
)
type Input = z.infer<typeof input>

/** The kinds whose name is not simply their one extension. */
const extensionsOf = new Map(
  Object.entries({
    c: 'c h',
    'cpp c++': 'cpp cc cxx hpp hh h',
    csharp: 'cs',
    html: 'html htm',
    'js javascript': 'js jsx mjs cjs',
    kotlin: 'kt kts',
    'md markdown': 'md markdown mdx',
    'py python': 'py pyi',
    ruby: 'rb',
    rust: 'rs',
    'sh shell': 'sh bash zsh',
    text: 'txt',
    'ts typescript': 'ts tsx mts cts',
    'yaml yml': 'yaml yml',
  }).flatMap(([kinds, endings]) => kinds.split(' ').map((kind) => [kind, endings.split(' ')])),
)

export function createGrep(searchers: Searchers): Tool<Input> {
  return {
    name: 'Grep',
    description: 'I search inside files, and get file:line:text for each match. Not for my notes.',
    offeredWith: ['Grep'],
    input,
    async plan(search, actor) {
      const { only, except } = fileFilter(search.glob)
      const area = await searchArea(search.path, only, actor)
      const query = queryOf(search, except)
      return {
        summary: `Search for "${excerpt(search.pattern, 80)}"${placeOf(area)}`,
        admittedBy: ['Grep'],
        effects: walksOf(area),
        governed: wordless,
        run: async (signal) => ({ text: await searchers.run(area, query, signal) }),
      }
    },
  }
}

/** As in .gitignore, a glob without a slash matches at any depth, and `!` turns it round. */
function fileFilter(glob: string | undefined): { only: string[]; except: string[] } {
  if (!glob) return { only: ['**'], except: [] }
  if (glob.length > fileLimits.patternCharacters) {
    const message = `The glob is longer than ${fileLimits.patternCharacters} characters.`
    throw new CroftError('invalid_input', message)
  }

  const globs = expandBraces(glob.replace(/^!/, ''))
    // Models also write a list, as in `*.js,*.ts`.
    .flatMap((one) => one.split(/,\s*(?=\*)/))
    .map((one) => (one.includes('/') ? one.replace(/\/$/, '/**') : `**/${one}`))
  return glob.startsWith('!') ? { only: ['**'], except: globs } : { only: globs, except: [] }
}

function queryOf(search: Input, except: string[]): TextQuery {
  const kind = search.type?.toLowerCase().replace(/^\*?\./, '')
  return {
    pattern: search.pattern,
    ignoreCase: search['-i'] ?? false,
    multiline: search.multiline ?? false,
    except,
    extensions: kind ? (extensionsOf.get(kind) ?? [kind]) : undefined,
    mode: search.output_mode ?? 'content',
    numbered: search['-n'] ?? true,
    // Models send 0 for an option that they do not mean to set.
    before: search['-B'] || search['-C'] || 0,
    after: search['-A'] || search['-C'] || 0,
    limit: search.head_limit || fileLimits.results,
    offset: search.offset ?? 0,
  }
}
