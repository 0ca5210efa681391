/** In sessionStorage, so that a tab which is reloaded or restored goes on counting. */
const lastActiveKey = 'croft.last-active'
const lookEveryMs = 5000
const noteEveryMs = 1000
const signsOfLife = ['keydown', 'pointerdown', 'pointermove', 'wheel'] as const

/** By the clock on the wall, since timers stand still while the computer sleeps. */
export function idleMs(): number {
  const last = sessionStorage.getItem(lastActiveKey)
  return last === null ? 0 : Math.abs(Date.now() - Number(last))
}

export function noteActivity(): void {
  sessionStorage.setItem(lastActiveKey, String(Date.now()))
}

/** Null minutes never pass. */
export function hasIdledFor(minutes: number | null): boolean {
  return minutes !== null && idleMs() >= minutes * 60_000
}

/** Returns the function that stops watching. */
export function watchIdleness(minutes: number | null, onIdle: () => void): () => void {
  const watching = new AbortController()
  const options = { capture: true, passive: true, signal: watching.signal }

  function look(): void {
    if (hasIdledFor(minutes)) onIdle()
  }

  // The key that wakes the computer must find the window idle, and not start the count again.
  function onSignOfLife(): void {
    if (hasIdledFor(minutes)) onIdle()
    else if (idleMs() >= noteEveryMs) noteActivity()
  }

  for (const sign of signsOfLife) window.addEventListener(sign, onSignOfLife, options)
  document.addEventListener('visibilitychange', look, options)
  const timer = setInterval(look, lookEveryMs)

  return () => {
    watching.abort()
    clearInterval(timer)
  }
}
