/** The folders of main/, highest first. Each may import only from those after it. */
const layers = ['hosts', 'work', 'agent', 'guards', 'records', 'models', 'base', 'contract']
const layersOfFeatures = 'hosts|work|agent|guards|records|base'

const layerRules = layers.slice(1).map((layer, index) => ({
  name: `${layer}-imports-downwards`,
  comment: `main/${layer} may import only from: ${layers.slice(index + 1).join(', ')}.`,
  from: { path: `^main/${layer}/` },
  to: { path: `^main/(${layers.slice(0, index + 1).join('|')})/` },
}))

const soleImporter = (dependency, folders) => ({
  name: `only-one-importer-of-${dependency}`,
  comment: `Only ${folders.join(' and ')} may import ${dependency}.`,
  from: { pathNot: folders.map((folder) => `^${folder}/`) },
  to: { path: `(^|node_modules/)(@types/)?${dependency}(/|$)` },
})

const rules = [
  ...layerRules,
  { name: 'no-cycles', from: {}, to: { circular: true } },
  { name: 'imports-resolve', from: {}, to: { couldNotResolve: true } },
  {
    name: 'features-are-entered-by-their-index',
    comment: "Import another feature's index.ts, not its insides.",
    from: { path: `^(main/(?:${layersOfFeatures})/[^/]+|main/[^/]+|preload|renderer)/` },
    to: {
      path: [`^main/(${layersOfFeatures})/[^/]+/`, '^main/(models|contract)/'],
      pathNot: [
        '^$1/(?![^/]+/)',
        '^(?!main/base/)$1/',
        '^$1/migrations/',
        `^main/(${layersOfFeatures})/[^/]+/index\\.ts$`,
        '^main/(models|contract)/index\\.ts$',
      ],
    },
  },
  {
    name: 'the-window-sees-only-the-contract',
    comment: 'preload/ and renderer/ may import main/contract and nothing else of main/.',
    from: { path: '^(preload|renderer)/' },
    to: { path: '^main/', pathNot: '^main/contract/' },
  },
  {
    name: 'the-contract-is-zod-only',
    from: { path: '^main/contract/' },
    to: { pathNot: ['^main/contract/', 'node_modules/zod/'] },
  },
  {
    name: 'prompts-open-no-file',
    comment: 'A prompt holds only what the door served.',
    from: { path: '^main/agent/context/' },
    to: { path: '^(node:)?fs(/|$)' },
  },
  soleImporter('electron', ['main/hosts/desktop', 'preload']),
  soleImporter('isomorphic-git', ['main/records/vault']),
  soleImporter('better-sqlite3', ['main/base/store']),
  soleImporter('node-pty', ['main/agent/tools']),
]

export default {
  forbidden: rules.map((rule) => ({ severity: 'error', ...rule })),
  options: {
    doNotFollow: { path: 'node_modules' },
    exclude: { path: '\\.test\\.tsx?$' },
    tsPreCompilationDeps: true,
    tsConfig: { fileName: 'tsconfig.json' },
    enhancedResolveOptions: {
      exportsFields: ['exports'],
      conditionNames: ['import', 'require', 'node', 'default', 'types'],
    },
  },
}
