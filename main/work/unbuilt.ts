/** Stands where a part is still being written. */
export function unbuilt(..._unused: unknown[]): never {
  throw new Error('this part is not built yet')
}

export function unbuiltPart(..._unused: unknown[]): never {
  return new Proxy(
    {},
    { get: (_part, name) => (name === 'handlers' ? {} : () => undefined) },
  ) as never
}
