import { create, type StoreApi, type UseBoundStore } from 'zustand'
import { createJSONStorage, persist, type StateStorage } from 'zustand/middleware'
import { toast } from './toasts.tsx'

/**
 * A setting of the window, which outlasts it. Everyone at the window can read it, so whatever is a
 * person's belongs in `personal.ts`. Where storage is full it goes on in memory, and says so.
 */
export function remembered<State extends object>(
  name: string,
  initial: State,
): UseBoundStore<StoreApi<State>> {
  let warned = false

  const storage: StateStorage = {
    getItem: (key) => localStorage.getItem(key),
    removeItem: (key) => localStorage.removeItem(key),
    setItem(key, value) {
      try {
        localStorage.setItem(key, value)
        warned = false
      } catch {
        if (!warned)
          toast('There is no room to keep this setting once the window closes.', 'failure')
        warned = true
      }
    },
  }

  const options = { name: `croft.${name}`, storage: createJSONStorage<State>(() => storage) }
  const store = create<State>()(persist(() => initial, options))

  // Or else two tabs would each overwrite what the other had kept.
  window.addEventListener('storage', ({ key }) => {
    if (key === options.name) void store.persist.rehydrate()
  })
  return store
}

/** A copy of a record with one entry replaced, or removed where the value is undefined. */
export function withEntry<Value>(
  record: Record<string, Value>,
  key: string,
  value: Value | undefined,
): Record<string, Value> {
  const others = Object.entries(record).filter(([other]) => other !== key)
  return Object.fromEntries(value === undefined ? others : [...others, [key, value]])
}
