import { statfs } from 'node:fs/promises'
import packageJson from '../../../package.json' with { type: 'json' }
import type { Caller, Handlers } from '../../base/caller.ts'
import { toCroftError } from '../../base/failures.ts'
import type { Foundation } from '../../base/foundation.ts'
import type { Lifecycle } from '../../base/lifecycle.ts'
import { type Checkup, CroftError, type HomeStatus } from '../../contract/index.ts'
import type { Wall } from '../../guards/wall/index.ts'
import type { Models } from '../../models/index.ts'
import type { Agents, Folders, Keys, People } from '../../records/household/index.ts'
import type { Door } from '../../records/vault/index.ts'

interface HomeNeeds extends Foundation {
  people: People
  keys: Keys
  agents: Agents
  folders: Folders
  door: Door
  models: Models
  wall: Wall
  lifecycles: Lifecycle[]
  toolServers: { check(caller: Caller): Promise<Checkup[]> }
}

const lowDiskMegabytes = 200

/** The methods that speak of the home as a whole, and so of every feature. */
export function createHomeMethods(needs: HomeNeeds): Handlers<`${'home' | 'keys'}.${string}`> {
  const { home, store, events, people, keys, agents } = needs

  function statusOf({ person: { id } }: Caller): HomeStatus {
    const { name, role } = people.callerOf(id).person
    return {
      version: packageJson.version,
      needsSetUp: !people.isNamed(id),
      person: { name, role },
      path: home.root,
      machineBadge: keys.badge(null),
    }
  }

  return {
    'home.status': (_input, caller) => statusOf(caller),

    'home.setUp'({ name }, caller) {
      const { needsSetUp, person } = statusOf(caller)
      if (!needsSetUp && person.name !== name) {
        throw new CroftError('already_exists', `This home is already set up, for ${person.name}.`, {
          remedy: 'Change your name in Settings, or set CROFT_HOME to another folder.',
        })
      }
      people.rename(caller.person.id, name)
      return statusOf(caller)
    },

    'home.check': async (_input, caller) => ({ checks: await checkHome(needs, caller) }),

    async 'keys.replace'({ agent }, caller) {
      const agentId = agent === undefined ? null : agents.narrow(caller, agent).agent.id
      if (agentId === null && caller.person.role !== 'owner') {
        throw new CroftError(
          'forbidden',
          "Only the household's owner may replace the machine's key.",
        )
      }

      const record = await keys.generate(agentId)
      store.transaction(() => {
        record()
        events.record(caller.person.id, {
          type: agentId === null ? 'home.changed' : 'agents.changed',
        })
      })
      return { badge: keys.badge(agentId) }
    },
  }
}

async function checkHome(needs: HomeNeeds, caller: Caller): Promise<Checkup[]> {
  const { keys, agents, folders } = needs
  const own = agents.each(caller).map(({ agent }) => agent)
  const others = agents.everyone().filter(({ id }) => !own.some((agent) => agent.id === id))
  const checkKey = ({ id, name }: { id: string | null; name: string }) =>
    checkup(`Key of ${name}`, () => {
      keys.signerOf(id)
      return `Whole, with the badge ${keys.badge(id)}.`
    })

  const checks = await Promise.all([
    checkDisk(needs),
    checkup('Database', () => checkDatabase(needs)),
    ...[{ id: null, name: 'this machine' }, ...own].map(checkKey),
    Promise.all(others.map(checkKey)).then((found) => discreetly("Other people's keys", found)),
    checkVaults(needs, caller),
    checkErasures(needs),
    checkVoices(needs, caller),
    ...folders
      .of(caller.person.id)
      .map(({ role }) =>
        checkup(
          `Folder "${role}"`,
          async () => (await folders.resolve(caller.person.id, role)).path,
        ),
      ),
    needs.wall.check(),
    needs.models.check(caller),
    needs.toolServers.check(caller),
    ...needs.lifecycles.flatMap((feature) => feature.check?.() ?? []),
  ])
  return checks.flat()
}

async function checkVaults({ door }: HomeNeeds, caller: Caller): Promise<Checkup[]> {
  const { vaults } = await door.handlers['vaults.list']({}, caller)
  const isOwn = ({ subject }: Checkup) => vaults.some(({ name }) => subject === `Vault "${name}"`)
  const found = await door.check()

  const others = found.filter((each) => !isOwn(each))
  return [...found.filter(isOwn), ...discreetly("Other people's vaults", others)]
}

/** The owner mends the home, but a finding's details could name another person's agent or note. */
function discreetly(subject: string, found: Checkup[]): Checkup[] {
  const faults = found.filter(({ status }) => status !== 'ok')
  if (found.length > 0 && faults.length === 0) return [{ subject, status: 'ok', detail: 'Whole.' }]

  const detail = 'One has a fault. Its person is shown the cause when they use it.'
  return faults.map(({ status, remedy }) => ({ subject, status, detail, remedy }))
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
    const { message, remedy } = toCroftError(cause)
    return { subject, status: 'failed', detail: message, remedy }
  }
}

async function checkDisk({ home }: Foundation): Promise<Checkup> {
  const { bavail, bsize } = await statfs(home.root)
  const megabytes = Math.floor((bavail * bsize) / 2 ** 20)
  const checked = {
    subject: 'Home',
    detail: `${home.root}, with ${megabytes.toLocaleString('en')} MB free.`,
  }
  if (megabytes >= lowDiskMegabytes) return { ...checked, status: 'ok' }
  return { ...checked, status: megabytes === 0 ? 'failed' : 'warning', remedy: 'Free some space.' }
}

function checkDatabase({ store }: Foundation): string {
  const { verdict } = store.one<{ verdict: string }>(
    'SELECT quick_check AS verdict FROM pragma_quick_check LIMIT 1',
  )
  if (verdict === 'ok') return 'Whole.'

  throw new CroftError('home_damaged', `The database is damaged: ${verdict}.`, {
    remedy: 'Put back croft.db from a backup. The notes are in git, and are not affected.',
  })
}
