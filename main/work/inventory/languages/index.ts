import type { Code } from '../facts.ts'
import { withoutSecrets } from '../reading/secrets.ts'
import { readCSharp } from './c-sharp.ts'
import { readGo } from './go.ts'
import { readPython } from './python.ts'
import { readRust } from './rust.ts'
import { readScript } from './script.ts'
import { withTree } from './tree-sitter.ts'

const parsers: Record<string, (text: string, path: string) => Code | Promise<Code>> = {
  TypeScript: readScript,
  JavaScript: readScript,
  Python: (text) => withTree('python', text, readPython),
  Go: (text) => withTree('go', text, readGo),
  Rust: (text) => withTree('rust', text, readRust),
  'C#': (text) => withTree('c-sharp', text, readCSharp),
}

export const isParsed = (language: string): boolean => Object.hasOwn(parsers, language)

/** Undefined for a language that has no parser here. Each parser is loaded when first needed. */
export async function parseCode(
  language: string,
  path: string,
  text: string,
): Promise<Code | undefined> {
  const code = await parsers[language]?.(text, path)
  for (const each of code?.imports ?? [])
    if (each.specifier.includes('://')) each.specifier = withoutSecrets(each.specifier)
  // A slice of a string keeps the whole file in memory, and a copy does not.
  return code && (JSON.parse(JSON.stringify(code)) as Code)
}
