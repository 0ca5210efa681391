import { existsSync, readFileSync } from 'node:fs'
import { mkdir, rm, writeFile } from 'node:fs/promises'
import { join } from 'node:path'
import { newSecret } from '../../base/ids.ts'
import { excerpt } from '../../base/text.ts'
import { CroftError } from '../../contract/index.ts'
import type { Hidden } from './places.ts'
import { runErrand } from './programs.ts'
import { quartersAt } from './quarters.ts'
import type { Sandbox } from './sandbox.ts'
import { viewOf } from './view.ts'

const patienceMs = 20_000

const trial = `
  { read -r word <"$1" && echo "$word"; } 2>/dev/null
  (echo written >"$1") 2>/dev/null && echo written
  echo done >inside`

/** Throws unless a command runs, and can neither read nor write a file in Croft's home. */
export async function prove(sandbox: Sandbox, folder: string, hidden: Hidden): Promise<void> {
  const [canary, workspace] = [join(folder, 'canary'), join(folder, 'workspace')]
  const quarters = quartersAt(folder)
  const word = newSecret()
  try {
    for (const path of [workspace, quarters.tmp]) await mkdir(path, { recursive: true })
    await writeFile(canary, `${word}\n`)

    const launch = await sandbox.wrap({
      command: ['/bin/sh', '-c', trial, 'trial', canary],
      cwd: workspace,
      environment: { PATH: '/usr/bin:/bin' },
      view: viewOf({ hidden, own: [workspace], granted: [], readable: [], secrets: [] }),
      quarters,
      onTerminal: false,
    })
    const { status, output, complaint } = await runErrand(launch, patienceMs)

    if (output.includes(word) || output.includes('written')) {
      throw new CroftError('no_wall', `A command in ${sandbox.name} reached a hidden file.`, {
        remedy: `Install ${sandbox.name} again, from your system's packages.`,
      })
    }
    if (status !== 0 || !existsSync(join(workspace, 'inside'))) {
      throw explained(sandbox.name, complaint.trim() || 'it ran no command, and gave no reason')
    }
  } finally {
    await rm(folder, { recursive: true, force: true })
  }
}

export function explained(
  name: string,
  complaint: string,
  isRestricted = isAppArmorOn,
): CroftError {
  const message = `The wall cannot be built with ${name}: ${excerpt(complaint, 300).replace(/\.$/, '')}.`
  const isRefusal = /uid map|namespace|RTM_NEW|not permitted|permission denied/i.test(complaint)
  const remedy = !isRefusal
    ? `Check that ${name} works on this machine.`
    : isRestricted()
      ? 'AppArmor keeps bubblewrap from making namespaces, as on Ubuntu 24.04. Load the profile bwrap-userns-restrict: docs/wall.md shows how.'
      : 'Allow user namespaces: set user.max_user_namespaces above 0 and, on Debian, kernel.unprivileged_userns_clone to 1. A container must allow them too.'
  return new CroftError('no_wall', message, { remedy })
}

function isAppArmorOn(): boolean {
  const setting = '/proc/sys/kernel/apparmor_restrict_unprivileged_userns'
  return existsSync(setting) && readFileSync(setting, 'utf8').trim() === '1'
}
