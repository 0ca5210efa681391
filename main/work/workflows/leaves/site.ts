import { existsSync } from 'node:fs'
import { mkdir } from 'node:fs/promises'
import { join, resolve } from 'node:path'
import { isWithin } from '../../../base/home/index.ts'
import { CroftError } from '../../../contract/index.ts'
import { realLocation } from '../../../guards/fences/index.ts'
import type { Actor, RunSite } from '../../../guards/pipeline/index.ts'
import type { LeafUse } from './leaves.ts'
import type { LeafNeeds } from './needs.ts'

/** Makes the run's folders, and says what a process of this step may touch. */
export async function siteOf(
  needs: LeafNeeds,
  { rights, folders }: LeafUse,
  wanted: { cwd?: string; project?: string },
): Promise<RunSite> {
  const { caller, isAgentsOwn } = rights
  const { person, agent } = caller
  const lender = agent && isAgentsOwn ? needs.actorOf({ person, agent }) : undefined
  const project =
    wanted.project === undefined
      ? folders.project
      : needs.findProject(caller, wanted.project, folders.project).path
  if (project !== undefined && agent) await requireWithinReach(project, agent.name, lender)

  const writable = [folders.workspace, folders.artifacts]
  for (const folder of writable.filter((path) => !existsSync(path)))
    await mkdir(folder, { recursive: true, mode: 0o700 })

  // Settings that an agent's step leaves in its HOME must not run with a person's rights later.
  const scratch = join(folders.scratch, agent?.id ?? person.id)
  return {
    caller,
    lender,
    writable,
    scratch,
    home: join(scratch, 'home'),
    cwd: resolve(project ?? folders.workspace, wanted.cwd ?? '.'),
    readable: folders.readable.filter((path) => existsSync(path)),
    // An agent's project lies in a folder that it lends already.
    project: agent ? undefined : project,
  }
}

async function requireWithinReach(project: string, name: string, lender: Actor | undefined) {
  if (!lender) {
    const message = `${name} launched this step and did not write it, so it reaches no project.`
    throw new CroftError('forbidden', message, { remedy: 'A person can launch it.' })
  }

  const granted = lender.folders.map(({ path }) => path)
  const reached = [await realLocation(lender.agent.workspace), ...granted]
  if (reached.some((folder) => isWithin(project, folder))) return
  throw new CroftError('forbidden', `That project's folder is not granted to ${name}.`, {
    remedy: "A person can grant it in the agent's settings.",
  })
}
