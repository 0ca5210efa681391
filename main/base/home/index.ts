import { homedir } from 'node:os'
import { isAbsolute, join, relative, resolve, sep } from 'node:path'
import envPaths from 'env-paths'

export { requireWritable } from './writable.ts'

/** Where a household's data lies. Nothing stored holds one of these paths, so a home can move. */
export interface Home {
  root: string
  database: string
  lock: string
  /** How to reach the process that holds the lock. */
  address: string
  /** The audit log's newest link. */
  auditHead: string
  keys: string
  secrets: string
  vaults: string
  /** Outside edits that a person discarded. */
  discarded: string
  workspaces: string
  /** Each agent's `HOME` inside the wall, where programs keep their logins and settings. */
  agentHomes: string
  /** Each person's workflow runs, with their scratch workspaces and artifacts. */
  runs: string
  /** Downloaded models. */
  models: string
  snapshots: string
  /** The copy of the database that a backup under way is reading. */
  backingUp: string
  /** A backup that is being unpacked, or waits to be put in place. */
  restoring: string
  /** What restores have replaced. */
  setAside: string
  log: string
}

/** Follows the one pointer: `CROFT_HOME`, else the platform's usual data folder. */
export function findHome(environment: NodeJS.ProcessEnv = process.env): Home {
  const pointer = environment.CROFT_HOME
  return homeAt(pointer ? expandTilde(pointer) : envPaths('croft', { suffix: '' }).data)
}

export function homeAt(folder: string): Home {
  const root = resolve(folder)
  return {
    root,
    database: join(root, 'croft.db'),
    lock: join(root, 'lock.db'),
    address: join(root, 'running.json'),
    auditHead: join(root, 'audit-head.json'),
    keys: join(root, 'keys'),
    secrets: join(root, 'secrets.json'),
    vaults: join(root, 'vaults'),
    discarded: join(root, 'discarded'),
    workspaces: join(root, 'workspaces'),
    agentHomes: join(root, 'agent-homes'),
    runs: join(root, 'runs'),
    models: join(root, 'models'),
    snapshots: join(root, 'snapshots'),
    backingUp: join(root, 'backing-up'),
    restoring: join(root, 'restoring'),
    setAside: join(root, 'set-aside'),
    log: join(root, 'croft.log'),
  }
}

export function agentHomeOf(home: Home, agent: { vault: string }): string {
  return join(home.agentHomes, agent.vault)
}

/** Exists only while a restore is being put in place, when the home may have no database. */
export function replacedPartsOf(home: Home): string {
  return join(home.restoring, 'replaced')
}

/** What Croft cannot start without writing. */
export function essentialsOf({ root, lock, database }: Home): string[] {
  return [root, lock, database, `${database}-wal`, `${database}-shm`]
}

export function expandTilde(path: string): string {
  return path.replace(/^~(?=$|[\\/])/, () => homedir())
}

/** Relative where it lies in the folder, so that what is stored survives the folder's moving. */
export function portablePath(path: string, folder: string): string {
  return isWithin(path, folder) ? relative(folder, path) : path
}

/** Whether a path is the folder or lies under it. Compares text: resolve links first. */
export function isWithin(path: string, folder: string): boolean {
  const way = relative(folder, path)
  return way !== '..' && !way.startsWith(`..${sep}`) && !isAbsolute(way)
}
