import type { Store } from '../../base/store/index.ts'
import type { ActPolicy, BodyAct, Listening } from '../../contract/index.ts'

/** What the owner has decided for the whole machine. */
interface Settings {
  acts: Partial<Record<BodyAct, ActPolicy>>
  listening: Listening | null
}

export function readSetting<Name extends keyof Settings>(
  store: Store,
  name: Name,
): Settings[Name] | undefined {
  const row = store.get<{ value: string }>('SELECT value FROM sense_settings WHERE name = ?', name)
  return row && (JSON.parse(row.value) as Settings[Name])
}

export function writeSetting<Name extends keyof Settings>(
  store: Store,
  name: Name,
  value: Settings[Name],
): void {
  store.run('REPLACE INTO sense_settings VALUES (?, ?)', name, JSON.stringify(value))
}

export function policyOn(store: Store, act: BodyAct): ActPolicy {
  return readSetting(store, 'acts')?.[act] ?? (act === 'notify' ? 'allow' : 'ask')
}
