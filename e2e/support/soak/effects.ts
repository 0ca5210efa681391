import assert from 'node:assert/strict'

/** Side effects that leave a mark of their own on a line, and how often each may be found. */
export function createEffects(what: string) {
  const bounds = new Map<string, [number, number]>()

  return {
    /** It has not been let happen. */
    forbidden: (mark: string) => void bounds.set(mark, [0, 0]),
    /** It was asked for, and no answer has come. */
    possible: (mark: string) => void bounds.set(mark, [0, 1]),
    certain: (mark: string) => void bounds.set(mark, [1, 1]),

    check(text: string): void {
      const found = Map.groupBy(text.split(/\r?\n/), (line) => line)
      for (const [mark, [least, most]] of bounds) {
        const count = found.get(mark)?.length ?? 0
        assert.ok(count >= least, `${what}: ${mark} is lost`)
        assert.ok(count <= most, `${what}: ${mark} happened ${count} times, of at most ${most}`)
        // What has been seen once may not vanish later.
        if (count === 1) bounds.set(mark, [1, 1])
      }
    },
  }
}

/** A value of which a cut-off call may have left the old or the new. */
export function createRegister<Value>(what: string, first: Value) {
  let allowed = [first]

  return {
    current: () => allowed[0],
    async change(next: Value, call: () => Promise<unknown>): Promise<void> {
      allowed.push(next)
      await call()
      allowed = [next]
    },
    check(found: Value): void {
      assert.ok(allowed.includes(found), `${what} is ${found}, not ${allowed.join(' or ')}`)
      allowed = [found]
    },
  }
}
