// What a file is, as far as its path tells.

import { extname } from 'node:path'
import type { OmissionReason } from '../../../contract/index.ts'
import { folderOf, joined, nameOf } from '../paths.ts'

const extensions = {
  TypeScript: 'ts tsx mts cts',
  JavaScript: 'js jsx mjs cjs',
  Python: 'py pyi',
  Go: 'go',
  Rust: 'rs',
  'C#': 'cs',
  // These are counted, and not parsed.
  C: 'c h',
  'C++': 'cc cpp cxx hpp hh',
  Java: 'java',
  Kotlin: 'kt',
  Scala: 'scala',
  Swift: 'swift',
  Ruby: 'rb',
  PHP: 'php',
  Dart: 'dart',
  Elixir: 'ex exs',
  Lua: 'lua',
  Shell: 'sh bash',
  Vue: 'vue',
  Svelte: 'svelte',
}

const languages = new Map(
  Object.entries(extensions).flatMap(([language, all]) =>
    all.split(' ').map((extension) => [`.${extension}`, language]),
  ),
)

export const languageOf = (path: string): string | undefined => languages.get(extname(path))

const testFolder =
  /(^|\/)(tests?|__tests__|specs?|e2e|cypress|[^/]*[._-](unit|integration)?tests?)\//i
const testName = /(^|[._-])(tests?|spec)\.\w+$|^test[_-]|\.(test-d|cy)\.|^conftest\.py$/i
const testClass = /(^|[a-z\d])Tests?\.(cs|java|kt|scala|swift|php)$/

export function isTestPath(path: string): boolean {
  const name = nameOf(path)
  return testFolder.test(path) || testName.test(name) || testClass.test(name)
}

const ciPaths = [
  /^\.(github|gitea|forgejo)\/workflows\/[^/]+\.ya?ml$/,
  /^\.?(circleci|buildkite|woodpecker|semaphore|teamcity|tekton|builds|azure-pipelines|ci)\//,
  /^\.?(gitlab-ci|travis|drone|cirrus|appveyor|woodpecker|build)\.ya?ml$/,
  /^(azure-pipelines|bitbucket-pipelines|cloudbuild|buildspec|codemagic|bitrise)[\w.-]*\.ya?ml$/,
  /(^|\/)Jenkinsfile$/,
]

export const isCiPath = (path: string): boolean => ciPaths.some((pattern) => pattern.test(path))

const decisionFolder =
  /(^|\/)(adrs?|decisions?|(architecture[_-])?decision[_-]records|architecture[_-]decisions)\//i

export function guidanceKindOf(path: string): 'instructions' | 'decision' | undefined {
  const name = nameOf(path).toLowerCase()
  if (!name.endsWith('.md')) return undefined
  // A manual may well have a page about agents, or about decisions.
  const standsOut = /^[A-Z]{6}/.test(nameOf(path)) || !path.includes('/')
  if (standsOut && (name === 'agents.md' || name === 'claude.md')) return 'instructions'
  if (standsOut && name === 'decisions.md') return 'decision'
  if (/^(readme|index)\.md$|template/.test(name)) return undefined
  const isRecord = decisionFolder.test(path) || /^adr[_-]?\d/.test(name)
  return isRecord ? 'decision' : undefined
}

const sample = /[._-](example|sample|template|dist|defaults?)(\.|$)/i
const surelySecret =
  /^(\.env(\.(local|prod|production)(\.local)?)?|id_(rsa|dsa|ecdsa|ed25519)|\.netrc|\.pgpass|\.git-credentials|credentials(\.json)?|secrets?\.(json|ya?ml|toml))$|\.(p12|pfx|tfstate)$/i
const perhapsSecret =
  /^\.(env|envrc|npmrc|pypirc|htpasswd)(\.|$)|\.(env|pem|key|jks|keystore|kdbx|tfvars|ppk)$|(secret|credential|service.?account)[^/]*\.(json|ya?ml|toml|ini|txt|xml|properties)$/i
const secretFolder = /(^|\/)\.(ssh|aws|gnupg|kube|secrets)\//

/** A name that is seldom given to anything but real keys and passwords. */
export const isSurelySecret = (path: string): boolean => surelySecret.test(nameOf(path))

export function maybeSecret(path: string): boolean {
  const name = nameOf(path)
  if (secretFolder.test(path) || surelySecret.test(name)) return true
  return perhapsSecret.test(name) && !sample.test(name)
}

const generatedName =
  /[.-](min|bundle)\.(m?js|css)$|\.(js|css|ts)\.map$|\.pb\.(go|cc|h)$|_pb2(_grpc)?\.pyi?$|\.(g|designer|generated|gen)\.\w+$|\.(lock|lockb|snap)$|^(package-lock\.json|npm-shrinkwrap\.json|pnpm-lock\.yaml|go\.sum)$/i

const foldersLeftOut: [OmissionReason, RegExp][] = [
  [
    'dependency',
    /^(node_modules|bower_components|vendor|_vendor|third[_-]party|\.?venv|site-packages|\.yarn|\.tox)$/,
  ],
  ['generated', /^(__pycache__|__generated__|\.next|\.nuxt|\.svelte-kit)$/],
  ['fixture', /^(fixtures|__fixtures__|testdata|__snapshots__)$/],
]

export interface Exclusion {
  reason: OmissionReason
  /** The file, or the folder with a slash at its end. */
  path: string
}

/** Tells which of a project's paths are left out unread. */
export function createExclusions(paths: string[]): (path: string) => Exclusion | undefined {
  const built = outputFolders(paths)
  const compiled = compiledStems(paths)
  const known = new Map<string, Exclusion | undefined>([['', undefined]])

  function ofFolder(folder: string): Exclusion | undefined {
    if (known.has(folder)) return known.get(folder)

    const named = foldersLeftOut.find(([, pattern]) => pattern.test(nameOf(folder)))?.[0]
    const reason = built.has(folder) ? 'generated' : named
    const exclusion = ofFolder(folderOf(folder)) ?? (reason && { reason, path: `${folder}/` })
    known.set(folder, exclusion)
    return exclusion
  }

  return (path) => {
    const outer = ofFolder(folderOf(path))
    if (outer) return outer
    if (maybeSecret(path)) return { reason: 'secret', path }
    const stem = /^(.*)\.([cm]?js|d\.[cm]?ts)$/.exec(path)?.[1]
    const isMade = generatedName.test(nameOf(path)) || (stem !== undefined && compiled.has(stem))
    return isMade ? { reason: 'generated', path } : undefined
  }
}

/** A `dist` beside a `src` was built from it. Alone, it is all the code that there is to read. */
function outputFolders(paths: string[]): Set<string> {
  const sources = new Set(paths.flatMap((path) => /^(|.*?\/)src\//.exec(path)?.[1] ?? []))
  const projects = paths.filter((path) => path.endsWith('.csproj')).map(folderOf)
  return new Set([
    ...[...sources].flatMap((folder) => ['dist', 'out', 'target'].map((name) => folder + name)),
    ...projects.flatMap((folder) => ['bin', 'obj'].map((name) => joined(folder, name))),
  ])
}

/** Some packages compile `src/a/b.ts` to `a/b.js`, with no folder to tell the output by. */
function compiledStems(paths: string[]): Set<string> {
  return new Set(
    paths.flatMap((path) => {
      const [, root = '', stem] = /^(|.*?\/)src\/(.*)(?<!\.d)\.[cm]?tsx?$/.exec(path) ?? []
      return stem === undefined ? [] : root + stem
    }),
  )
}

const generatedMark =
  /^\W{1,8}(@generated|<auto-?generated|(code |this file (is|was|has been) )?(auto-?|automatically )?generated\b.{0,200}do not (edit|modify))/im

/** By a mark at its top, or by lines that nobody could have typed. */
export function looksGenerated(text: string, lines: number): boolean {
  return generatedMark.test(text.slice(0, 1500)) || text.length / lines > 2000
}
