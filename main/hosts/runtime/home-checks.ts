import { statfs } from 'node:fs/promises'
import type { Caller } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import { essentialsOf, requireWritable } from '../../base/home/index.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { excerpt } from '../../base/text.ts'
import { type Checkup, CroftError, type Repair } from '../../contract/index.ts'
import type { Wall } from '../../guards/wall/index.ts'
import type { Models } from '../../models/index.ts'
import type { Agents, Folders, Keys, People } from '../../records/household/index.ts'
import type { Recall } from '../../records/recall/index.ts'
import type { Door } from '../../records/vault/index.ts'
import { checkDatabase } from '../../work/doctor/index.ts'

export interface HomeNeeds extends Foundation {
  people: People
  keys: Keys
  agents: Agents
  folders: Folders
  door: Door
  recall: Recall
  models: Models
  wall: Wall
  lifecycles: Lifecycle[]
  toolServers: { check(caller: Caller): Promise<Checkup[]> }
}

const lowDiskMegabytes = 200
const othersVaults = "Other people's vaults"
const undisclosed = 'One has a fault. Its person is shown the cause when they use it.'

/** A check that cannot be made is a finding of its own, and hides no other. */
export async function checkHome(needs: HomeNeeds, caller: Caller): Promise<Checkup[]> {
  const checks: [string, () => Promise<Checkup | Checkup[]> | undefined][] = [
    ['Home', () => checkDisk(needs)],
    ['Database', () => checkDatabase(needs.home)],
    ['Keys', () => checkKeys(needs, caller)],
    ['Vaults', () => checkVaults(needs, caller)],
    ['Erasure', () => checkErasures(needs)],
    ['Voices', () => checkVoices(needs, caller)],
    ['Folders', () => checkFolders(needs, caller)],
    ['Wall', () => needs.wall.check()],
    ['Models', () => needs.models.check(caller)],
    ['Tool servers', () => needs.toolServers.check(caller)],
  ]
  for (const feature of needs.lifecycles) checks.push(['Background work', () => feature.check?.()])

  const found = checks.map(async ([subject, check]) => {
    try {
      return (await check()) ?? []
    } catch (cause) {
      return failed(subject, cause)
    }
  })
  return (await Promise.all(found)).flat()
}

export async function repairHome(
  { door, recall }: HomeNeeds,
  caller: Caller,
  dropHistory: string | undefined,
): Promise<Repair[]> {
  if (dropHistory !== undefined && !door.footprint().some(({ name }) => name === dropHistory))
    throw new CroftError('not_found', `There is no vault named "${excerpt(dropHistory, 80)}".`)

  // Indexing a note writes to the search index, and reading it again needs the vaults. So twice.
  const first = await recall.repair()
  const vaults = await door.repair(dropHistory)
  const last = await recall.repair()
  const own = ownSubjects(door, caller)
  const discreet = (repair: Repair): Repair =>
    own.includes(repair.subject)
      ? repair
      : {
          ...repair,
          subject: othersVaults,
          detail: repair.failed ? undisclosed : 'One was mended.',
        }
  return [...vaults.map(discreet), ...(last.length > 0 ? last : first)]
}

function ownSubjects(door: Door, caller: Caller): string[] {
  return door.reachedBy(caller).map(({ name }) => `Vault "${name}"`)
}

async function checkKeys({ keys, agents }: HomeNeeds, caller: Caller): Promise<Checkup[]> {
  const own = agents.each(caller).map(({ agent }) => agent)
  const others = agents.everyone().filter(({ id }) => !own.some((agent) => agent.id === id))
  const checkKey = ({ id, name }: { id: string | null; name: string }) =>
    checkup(`Key of ${name}`, () => {
      keys.signerOf(id)
      return `Whole, with the badge ${keys.badge(id)}.`
    })

  return [
    ...(await Promise.all([{ id: null, name: 'this machine' }, ...own].map(checkKey))),
    ...discreetly("Other people's keys", await Promise.all(others.map(checkKey))),
  ]
}

function checkFolders({ folders }: HomeNeeds, { person }: Caller): Promise<Checkup[]> {
  const check = ({ role }: { role: string }) =>
    checkup(`Folder "${role}"`, async () => (await folders.resolve(person.id, role)).path)
  return Promise.all(folders.of(person.id).map(check))
}

async function checkVaults({ door }: HomeNeeds, caller: Caller): Promise<Checkup[]> {
  const own = ownSubjects(door, caller)
  const isOwn = ({ subject }: Checkup) => own.includes(subject)
  const found = await door.check()

  const others = found.filter((each) => !isOwn(each))
  return [...found.filter(isOwn), ...discreetly(othersVaults, others)]
}

/** The owner mends the home, but a finding's details could name another person's agent or note. */
function discreetly(subject: string, found: Checkup[]): Checkup[] {
  const faults = found.filter(({ status }) => status !== 'ok')
  if (found.length > 0 && faults.length === 0) return [{ subject, status: 'ok', detail: 'Whole.' }]

  return faults.map((fault) => ({ ...fault, subject, detail: undisclosed }))
}

function checkErasures({ store }: Foundation): Promise<Checkup[]> {
  const unfinished = store.all('SELECT 1 FROM people WHERE leaving').map(() => ({
    subject: 'Erasure',
    status: 'warning' as const,
    detail: "A person's things are not yet fully erased. Nobody can open them through Croft.",
    remedy: 'Start Croft again. If this stays, croft.log has the cause.',
  }))
  return Promise.resolve(unfinished)
}

/** Only a missing voice is told here. A vault that cannot be reached has its own line. */
async function checkVoices({ agents, door }: HomeNeeds, caller: Caller): Promise<Checkup[]> {
  const missing: Checkup[] = []
  for (const { name, voice } of (await agents.handlers['agents.list']({}, caller)).agents) {
    try {
      await door.handlers['notes.read']({ id: voice }, caller)
    } catch (cause) {
      const { code } = toCroftError(cause)
      if (code === 'vault_unavailable') continue
      if (code !== 'not_found') throw cause

      const remedy = "Restore it from the vault's recent changes, or write it anew."
      missing.push({
        subject: `Voice of ${name}`,
        status: 'failed',
        detail: `${voice} is missing.`,
        remedy,
      })
    }
  }
  return missing
}

async function checkup(subject: string, check: () => string | Promise<string>): Promise<Checkup> {
  try {
    return { subject, status: 'ok', detail: await check() }
  } catch (cause) {
    return failed(subject, cause)
  }
}

function failed(subject: string, cause: unknown): Checkup {
  const { message, remedy } = toCroftError(cause)
  return { subject, status: 'failed', detail: message, remedy }
}

async function checkDisk({ home }: Foundation): Promise<Checkup> {
  requireWritable([...essentialsOf(home), home.vaults, home.keys])

  const { bavail, bsize } = await statfs(home.root)
  const megabytes = Math.floor((bavail * bsize) / 2 ** 20)
  const checked = {
    subject: 'Home',
    detail: `${home.root}, with ${megabytes.toLocaleString('en')} MB free.`,
  }
  if (megabytes >= lowDiskMegabytes) return { ...checked, status: 'ok' }

  const remedy = 'Free some space.'
  if (megabytes > 0) return { ...checked, status: 'warning', remedy }
  return { ...checked, status: 'failed', detail: `The disk of ${home.root} is full.`, remedy }
}
