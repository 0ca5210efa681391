import { newSecret, sha256 } from '../../../base/ids.ts'
import { excerpt } from '../../../base/text.ts'
import {
  CroftError,
  type FieldName,
  senseFields,
  senseLimits as limits,
  sourceTokenPrefix,
} from '../../../contract/index.ts'
import type { SensoriumNeeds } from '../needs.ts'
import { type Pulse, usualSilentAfterSeconds } from '../plexus/index.ts'
import type { Scope } from '../plexuses.ts'
import { type Allowance, createAllowance } from './rate.ts'

export interface Source extends Pulse {
  /** What evidence carries. It holds the owner's id, so two people's phones are two witnesses. */
  key: string
  personId: Scope
  name: string
  fields: FieldName[]
  silentAfterSeconds: number
  tokenHash: string | null
  /** Since when Croft has been listening for it. */
  since: number
  problem: string | null
  /** This computer has no such thing. */
  isLacking: boolean
  allowances: Record<'reports' | 'frames', Allowance>
}

export interface Sources {
  all(): Source[]
  /** This computer's, and the person's own. */
  seenBy(personId: string): Source[]
  /** One of this computer's, which is not stored. With a person, it senses only them. */
  ofComputer(name: string, personId?: Scope): Source
  /** One of a person's own. If it is new, `keep` adds it. */
  outside(personId: string, name: string): Source
  keep(source: Source): void
  issueToken(source: Source, silentAfterSeconds: number | undefined): string
  byToken(token: string): Source | undefined
  /** Returns its key. */
  remove(personId: string, name: string): string
  /** Drops what a person's sources tell of their presence. */
  forgetPresence(personId: string): void
  dismiss(personId: string): void
  /** What a viewer calls the source of some evidence. */
  nameOf(key: string, viewerId: string): string
  save(): void
}

export const computerPrefix = 'computer/'
export const isComputers = ({ name }: Source): boolean => name.startsWith(computerPrefix)

interface Row extends Pick<Source, 'name' | 'tokenHash' | 'silentAfterSeconds'> {
  personId: string
  pulse: string
}

export function createSources({ store, clock, people }: SensoriumNeeds): Sources {
  const sources = new Map<string, Source>()
  const savedPulses = new WeakMap<Source, string>()
  const keyOf = (personId: Scope, name: string) => (personId ? `${personId}/${name}` : name)
  const pulseOf = ({ heardAt, isDown, fields }: Source) =>
    JSON.stringify({ heardAt, isDown, fields })
  const ownedBy = (personId: string) =>
    [...sources.values()].filter((it) => it.personId === personId)

  function blank(personId: Scope, name: string): Source {
    return {
      key: keyOf(personId, name),
      personId,
      name,
      fields: [],
      silentAfterSeconds: usualSilentAfterSeconds,
      tokenHash: null,
      since: clock.now().getTime(),
      heardAt: null,
      isDown: false,
      problem: null,
      isLacking: false,
      allowances: {
        reports: createAllowance('reports', limits.reportsPerSecond, limits.reportBurst),
        frames: createAllowance('frames', limits.framesPerSecond, limits.frameBurst),
      },
    }
  }

  function write(source: Source): void {
    const { personId, name, tokenHash, silentAfterSeconds } = source
    const sql = 'REPLACE INTO sense_sources VALUES (?, ?, ?, ?, ?)'
    store.run(sql, personId, name, tokenHash, silentAfterSeconds, pulseOf(source))
    savedPulses.set(source, pulseOf(source))
    sources.set(source.key, source)
  }

  const stored = `SELECT person_id AS personId, name, token_hash AS tokenHash, pulse,
                  silent_after_seconds AS silentAfterSeconds FROM sense_sources ORDER BY name`
  for (const { pulse, ...row } of store.all<Row>(stored)) {
    const source = { ...blank(row.personId, row.name), ...row, ...(JSON.parse(pulse) as Pulse) }
    sources.set(source.key, source)
    savedPulses.set(source, pulse)
  }

  return {
    all: () => [...sources.values()],
    seenBy: (id) => [...sources.values()].filter(({ personId }) => (personId ?? id) === id),
    keep: (source) => (sources.has(source.key) ? undefined : write(source)),
    dismiss: (personId) => ownedBy(personId).forEach(({ key }) => sources.delete(key)),

    ofComputer(part, personId = null) {
      const name = computerPrefix + part
      const source = sources.get(keyOf(personId, name)) ?? blank(personId, name)
      sources.set(source.key, source)
      return source
    },

    outside(personId, name) {
      if (name.toLowerCase().startsWith(computerPrefix))
        throw new CroftError(
          'invalid_input',
          `Names that begin "${computerPrefix}" are Croft's own.`,
        )
      const known = sources.get(keyOf(personId, name))
      if (known) return known
      if (ownedBy(personId).filter((it) => !isComputers(it)).length < limits.sources)
        return blank(personId, name)
      throw new CroftError('too_large', `A person can have ${limits.sources} sources.`, {
        remedy: 'Remove one first.',
      })
    },

    issueToken(source, silentAfterSeconds = source.silentAfterSeconds) {
      const token = sourceTokenPrefix + newSecret()
      write({ ...source, tokenHash: sha256(token), silentAfterSeconds })
      return token
    },

    byToken(token) {
      const hash = sha256(token)
      return [...sources.values()].find(({ tokenHash }) => tokenHash === hash)
    },

    remove(personId, name) {
      const sql = 'DELETE FROM sense_sources WHERE person_id = ? AND name = ?'
      if (store.run(sql, personId, name) === 0)
        throw new CroftError('not_found', `You have added no source named "${excerpt(name, 60)}".`)
      sources.delete(keyOf(personId, name))
      return keyOf(personId, name)
    },

    forgetPresence(personId) {
      for (const source of ownedBy(personId)) {
        source.fields = source.fields.filter((field) => !senseFields[field].isPresence)
        if (source.fields.length === 0) Object.assign(source, { heardAt: null, isDown: false })
        if (isComputers(source)) sources.delete(source.key)
      }
    },

    nameOf(key, viewerId) {
      if (key.startsWith(computerPrefix)) return key
      const [ownerId, ...name] = key.split('/')
      if (ownerId === viewerId) return name.join('/')
      return `${people.all().find(({ id }) => id === ownerId)?.name ?? 'someone'}'s device`
    },

    save() {
      const changed = [...sources.values()].filter(
        (source) => !isComputers(source) && savedPulses.get(source) !== pulseOf(source),
      )
      if (changed.length > 0) store.unsyncedTransaction(() => changed.forEach(write))
    },
  }
}
