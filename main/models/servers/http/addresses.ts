import type { ServerProvider } from '../../../contract/index.ts'
import { dialects } from '../dialects.ts'

type Address = Pick<ServerProvider, 'baseUrl' | 'kind'>

export function originOf({ baseUrl }: Pick<ServerProvider, 'baseUrl'>): string {
  return new URL(baseUrl).origin
}

/** As a lookup takes it: an IPv6 address has no brackets, and a name no final dot. */
export function hostOf({ hostname }: URL): string {
  return hostname.replace(/^\[|\]$|\.$/g, '')
}

/** What the API's paths follow, from an address as a person pasted it. A whole endpoint shows it. */
export function baseOf({ baseUrl, kind }: Address): URL {
  const { endpoint, versionedPath } = dialects[kind]
  const url = new URL(baseUrl)
  const path = url.pathname.replace(/\/+$/, '')
  const base = path.replace(/\/(chat\/completions|messages)$/, '')

  url.pathname = path.endsWith(endpoint) || versionedPath.test(base) ? base : `${base}/v1`
  return url
}

export function endpointOf(address: Address): URL {
  return under(baseOf(address), dialects[address.kind].endpoint)
}

export function modelListOf(address: Address): URL {
  return under(baseOf(address), '/models')
}

export function embeddingsOf(address: Address): URL {
  return under(baseOf(address), '/embeddings')
}

/** A page of the server's own, beside its API. A proxy may have put both under a path. */
export function pageOf(address: Address, path: string): URL {
  const { origin, pathname } = baseOf(address)
  const root = pathname.replace(/\/(v\d\w*(\/openai)?)?$/, '')
  return new URL(`${origin}${root}/${path}`)
}

function under(base: URL, path: string): URL {
  const url = new URL(base)
  url.pathname = base.pathname.replace(/\/$/, '') + path
  return url
}
