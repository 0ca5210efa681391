import { createRequire } from 'node:module'
import type TypeScript from 'typescript'

let loaded: typeof TypeScript | undefined

/** Croft's own copy, never the project's. `import` would first scan its 9 MB for their exports. */
export function compiler(): typeof TypeScript {
  return (loaded ??= createRequire(import.meta.url)('typescript') as typeof TypeScript)
}
