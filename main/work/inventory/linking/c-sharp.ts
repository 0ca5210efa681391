import type { Layout, Resolver } from './layout.ts'

export function cSharpResolver(layout: Layout): Resolver {
  const declared = new Set([...layout.values()].flatMap(({ code }) => code?.namespaces ?? []))
  const types = new Set(
    [...layout.values()].flatMap(({ code }) =>
      (code?.namespaces ?? []).flatMap((space) => code?.exports.map((it) => `${space}.${it.name}`)),
    ),
  )

  return (_from, { specifier }) => {
    if (declared.has(specifier)) return { target: specifier }

    // `using static` and an alias name a type.
    const names = specifier.split('.')
    const outer = names.slice(0, -1).join('.')
    if (types.has(specifier) && declared.has(outer)) return { target: outer }
    return { package: names.slice(0, names[0] === 'System' ? 1 : 2).join('.') }
  }
}
