// What does not fit in the ten minutes of `npm test` on two cores. `npm run test:long` runs these.

export const longTests = [
  'e2e/cli-councils.test.ts',
  'e2e/cli-models.test.ts',
  'e2e/launcher.test.ts',
  'main/agent/tools/tool-servers/local-servers.test.ts',
  'main/guards/fences/shell/generated-lines.test.ts',
  'main/models/built-in/engine.test.ts',
]

/** The screens of single features. What lies behind each is tested in `npm test`. */
export const longBrowserTests = [
  'backups',
  'changes-pasted',
  'children',
  'contradictions',
  'councils',
  'decided',
  'forgetting',
  'packs',
  'gate',
  'home-tour',
  'imports',
  'inventory',
  'lasting',
  'leaving',
  'long-transcript',
  'other-apps',
  'panel',
  'people',
  'recall-settings',
  'routing',
  'sharing',
  'shell',
  'skills',
  'sync',
  'terminal',
  'today',
  'tool-servers',
  'wall',
  'work',
].map((name) => `${name}.spec.ts`)
