import { BlockList, isIP } from 'node:net'
import { networkInterfaces } from 'node:os'
import type { Agent } from '../../contract/index.ts'
import type { Endpoint } from './loopback.ts'

export interface Rules extends Pick<Agent, 'name' | 'network' | 'privateHosts' | 'localOnly'> {
  /** This computer and the home network need no grant. */
  reachesHome?: boolean
}

const thisComputer = ranges('127.0.0.0/8 0.0.0.0/8 ::1/128 ::/128')
const notTheInternet = ranges(`
  10.0.0.0/8 100.64.0.0/10 169.254.0.0/16 172.16.0.0/12 192.0.0.0/24 192.168.0.0/16 198.18.0.0/15
  224.0.0.0/3 168.63.129.16/32
  ::/96 ::ffff:0:0:0/96 64:ff9b:1::/48 2001::/32 2002::/16 fc00::/7 fe80::/9 ff00::/8`)
const homeNetwork = ranges(
  '10.0.0.0/8 100.64.0.0/10 172.16.0.0/12 192.168.0.0/16 198.18.0.0/15 fc00::/7',
)
/** Where cloud machines are handed their credentials, in the ranges of a home network. */
const metadata = ranges('100.100.100.200/32 fd00:ec2::/32 fd20:ce::254/128')
/** A gateway passes these on to the IPv4 address in their last four bytes. */
const translated = ranges('64:ff9b::/96')

function ranges(text: string): (address: string) => boolean {
  const list = new BlockList()
  for (const [first = '', bits] of text
    .trim()
    .split(/\s+/)
    .map((range) => range.split('/'))) {
    list.addSubnet(first, Number(bits), familyOf(first))
  }
  return (address) => list.check(address, familyOf(address))
}

function familyOf(address: string): 'ipv4' | 'ipv6' {
  return isIP(address) === 6 ? 'ipv6' : 'ipv4'
}

/** One spelling for each host, so that 0x7f.1 is 127.0.0.1. Undefined if it is no host. */
export function parseHost(text: string): { host: string; port?: number } | undefined {
  const [, name, port] = /^(\[[^\]]+\]|[^\s:/\\@?#]+)(?::(\d{1,5}))?$/.exec(text) ?? []
  const host = URL.parse(`http://${name ?? ''}`)?.hostname.replace(/^\[|\]$|\.$/g, '')
  if (!host || host.length > 253 || Number(port) < 1 || Number(port) > 65535) return undefined
  return { host, port: port === undefined ? undefined : Number(port) }
}

export function showEndpoint({ host, port }: Endpoint): string {
  return `${isIP(host) === 6 ? `[${host}]` : host}:${port}`
}

export function isGranted({ host, port }: Endpoint, { privateHosts }: Rules): boolean {
  return privateHosts
    .map(parseHost)
    .some((grant) => grant?.host === host && (grant.port ?? port) === port)
}

/** The granted ports of this computer, which have to be opened on the agent's own loopback too. */
export function grantedOnLoopback({ privateHosts }: Rules): Endpoint[] {
  return privateHosts.map(parseHost).flatMap((grant) => {
    if (grant?.port === undefined) return []
    const { host, port } = grant
    return host === 'localhost' || (isIP(host) && thisComputer(host)) ? [{ host, port }] : []
  })
}

/** Why a name may not even be looked up, if so: a look-up carries words out too. */
export function objectionToName(target: Endpoint, rules: Rules): string | undefined {
  if (!rules.network) return `The network is switched off for ${rules.name}.`
  if (rules.localOnly && !isIP(target.host) && !isGranted(target, rules)) return localOnly(rules)
  return undefined
}

/** Why the address that the target leads to may not be reached, if so. */
export function objectionToAddress(
  target: Endpoint,
  address: string,
  rules: Rules,
  ownPorts: ReadonlySet<number>,
): string | undefined {
  const isHere = thisComputer(address) || isOwnAddress(address)
  if (isHere && ownPorts.has(target.port)) return "That is Croft's own port. Use the croft command."
  if (!isHere && !isPrivate(address)) return rules.localOnly ? localOnly(rules) : undefined
  if (isGranted(target, rules) || isGranted({ ...target, host: address }, rules)) return undefined
  if (rules.reachesHome) {
    const isAtHome = thisComputer(address) || (homeNetwork(address) && !metadata(address))
    if (isAtHome || !isPrivate(address)) return undefined
    return 'That is a link-local, metadata or reserved address, which no workflow reaches.'
  }

  const where = isHere ? 'this computer' : 'a private network'
  return `That address is on ${where}, and is not among the private hosts of ${rules.name}.`
}

function isPrivate(address: string): boolean {
  if (!translated(address)) return notTheInternet(address)

  const [high, low] = (parseHost(`[${address}]`)?.host ?? '').split(':').slice(-2)
  const mapped = `::ffff:${high || 0}:${low || 0}`
  return thisComputer(mapped) || notTheInternet(mapped)
}

/** This computer may have a public address too. */
function isOwnAddress(address: string): boolean {
  const own = new BlockList()
  for (const each of Object.values(networkInterfaces()).flat()) {
    if (each) own.addAddress(each.address, familyOf(each.address))
  }
  return own.check(address, familyOf(address))
}

function localOnly({ name }: Rules): string {
  return `${name} is local only, so it reaches nothing but its private hosts.`
}
