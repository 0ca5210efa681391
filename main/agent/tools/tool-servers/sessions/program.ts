import { existsSync, lstatSync, readlinkSync, realpathSync } from 'node:fs'
import { homedir, tmpdir } from 'node:os'
import { basename, dirname, isAbsolute, join, resolve } from 'node:path'
import { agentHomeOf, expandTilde, isWithin } from '../../../../base/home/index.ts'
import { type Agent, CroftError } from '../../../../contract/index.ts'
import { realLocation } from '../../../../guards/fences/index.ts'
import type { Actor } from '../../../../guards/pipeline/index.ts'
import type { Program } from '../../../../guards/wall/index.ts'
import type { ProcessNeeds } from '../../needs.ts'
import { workspaceMark } from '../config/placeholders.ts'
import { type LocalDefinition, mapValues } from '../definition.ts'

type Needs = Pick<ProcessNeeds, 'wall' | 'fence' | 'home' | 'folders'>

const script = /\.([cm]?[jt]s|py|pyz|rb|php|pl|lua|sh|jar|dll|wasm)$/i
const projectFlag = /^--(directory|project|prefix)$/
const projectFiles = [
  'package.json',
  'pyproject.toml',
  'pyvenv.cfg',
  'requirements.txt',
  'deno.json',
  'Gemfile',
]
const installer = /^(npx|uvx|bunx|pnpx|pipx|npm|pnpm|yarn|uv|deno)(\.\w+)?$/
const offline =
  /\bENOTFOUND|EAI_AGAIN|ENETUNREACH|getaddrinfo|fetch failed|name resolution|dns error|proxy/i
const unseen = /ENOENT|EROFS|no such file|not found|cannot find|no module named|accessible/i

/** What to run inside the wall, with the server's own code let in and nothing else. */
export async function programOf(
  needs: Needs,
  actor: Actor,
  definition: LocalDefinition,
): Promise<Program> {
  const { workspace } = actor.agent
  const placed = (text: string) => text.replaceAll(workspaceMark, () => workspace)
  const pathIn = (text: string) => expandTilde(placed(text))

  const cwd = resolve(workspace, pathIn(definition.cwd ?? '.'))
  const args = definition.args.map(pathIn)
  const file = await findProgram(needs, pathIn(definition.command), cwd)
  const code = args.filter((each, at) => script.test(each) || projectFlag.test(args[at - 1] ?? ''))

  // It sees these already.
  const writable = [
    workspace,
    agentHomeOf(needs.home, actor.agent),
    ...actor.folders.map(({ path }) => path),
  ]
  const named = [file, cwd, ...code.map((path) => resolve(cwd, path))]
  const outside = named.filter((path) => !writable.some((folder) => isWithin(path, folder)))

  const granted = needs.folders.of(actor.caller.person.id).map(({ path }) => path)
  const untrusted = [await realLocation(needs.home.root), ...granted]
  const readable: string[] = []
  for (const path of outside.filter(existsSync))
    readable.push(...(await placesFor(needs, path, untrusted)))
  if (!existsSync(cwd))
    throw unusable(`its folder ${cwd} does not exist`, 'Mend "cwd" in its entry.')

  const environment = mapValues(definition.env, placed)
  return { command: [file, ...args], cwd, environment, readable: [...new Set(readable)] }
}

export function downloadsItself({ command }: LocalDefinition): boolean {
  return installer.test(basename(command))
}

/** What is likely to help a local server that failed, where the wall is the likely cause. */
export function wallRemedy(
  definition: LocalDefinition,
  agent: Agent,
  said: string,
): string | undefined {
  const program = basename(definition.command)
  const switchOn = `the network is off for ${agent.name}. Switch it on in the agent's settings.`

  if (/^(docker|podman)$/.test(program)) {
    return 'The wall hides the container service. Run the server yourself, and add it by its address.'
  }
  if (!agent.network && downloadsItself(definition))
    return `${program} downloads the server, and ${switchOn}`
  if (!agent.network && offline.test(said)) return `It seems to need the internet, and ${switchOn}`
  if (!unseen.test(said)) return undefined
  return `It sees only its own code, the workspace and the folders granted to ${agent.name}. Check its paths, or grant a folder.`
}

async function findProgram({ wall }: Needs, command: string, cwd: string): Promise<string> {
  const file = /[/\\]/.test(command) ? resolve(cwd, command) : await wall.findProgram(command)
  if (file !== undefined && existsSync(file)) return file
  throw unusable(`there is no program "${command}"`, 'Install it, or give its whole path.')
}

/**
 * A path, and the projects that it lies in and leads to. A path that is fenced is refused. An agent
 * could have made any link in the `untrusted` folders, so none of those opens anything.
 */
async function placesFor({ fence }: Needs, path: string, untrusted: string[]): Promise<string[]> {
  const homes = await Promise.all([homedir(), tmpdir(), '/tmp'].map(realLocation))
  const isNarrow = async (place: string) => {
    const location = await realLocation(place)
    return !homes.some((home) => isWithin(home, location))
  }

  if (!(await isNarrow(path))) {
    throw unusable(
      `${path} is too wide a folder to let into the wall`,
      "Name the server's own folder.",
    )
  }
  await fence.check({ access: 'walk', path })

  const isTrusted = (place: string) => !followsLinkIn(untrusted, place)
  const spellings = isTrusted(path) ? [path, await realLocation(path)] : [path]

  const projects: string[] = []
  for (const folder of new Set(spellings.flatMap(projectFoldersOf).filter(isTrusted))) {
    // A project that holds a vault stays out, and the server has to do with the file alone.
    const [passage] = await Promise.allSettled([fence.check({ access: 'walk', path: folder })])
    if (passage.status === 'fulfilled' && (await isNarrow(folder))) projects.push(folder)
  }
  return [...projects, path].filter(isTrusted)
}

/** For a path that exists, and so has no loop. */
function followsLinkIn(folders: string[], path: string): boolean {
  return stepsUpFrom(path).some((step) => {
    if (!lstatSync(step).isSymbolicLink()) return false

    const parent = realpathSync.native(dirname(step))
    const target = readlinkSync(step)
    if (folders.some((folder) => isWithin(parent, folder))) return true
    // Not `resolve`, which would drop `link/..` before the link is seen.
    return followsLinkIn(folders, isAbsolute(target) ? target : `${parent}/${target}`)
  })
}

function stepsUpFrom(path: string): string[] {
  return path === dirname(path) ? [] : [path, ...stepsUpFrom(dirname(path))]
}

/** The nearest folder that is marked as a project, and each place where Node looks for packages. */
function projectFoldersOf(path: string): string[] {
  const above = stepsUpFrom(path)
  const project = above.find((folder) =>
    projectFiles.some((name) => existsSync(join(folder, name))),
  )
  const packages = above.map((folder) => join(folder, 'node_modules')).filter(existsSync)
  return project === undefined ? packages : [project, ...packages]
}

function unusable(why: string, remedy: string): CroftError {
  return new CroftError('not_found', `${why}.`, { remedy })
}
