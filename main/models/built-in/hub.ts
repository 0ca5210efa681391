import { messageOf } from '../../base/failures.ts'
import { CroftError } from '../../contract/index.ts'

/** Where a file is on the hub, and the title of the model that it belongs to. */
export interface HubEntry {
  title: string
  repository: string
  file: string
  /** The hub may keep such a file in git itself, and then knows it only by its blob id. */
  isSmall?: boolean
}

/** A file as the hub has it now. */
export interface HubFile {
  /** A SHA-256, or the 40 digits of a git blob id. */
  checksum: string
  bytes: number
}

export interface Hub {
  describe(entry: HubEntry, signal: AbortSignal): Promise<HubFile>
  /** The file's bytes, from that offset on. */
  read(entry: HubEntry, file: HubFile, from: number, signal: AbortSignal): AsyncIterable<Uint8Array>
}

const usualEndpoint = 'https://huggingface.co'
const mostRedirects = 10
const resumeRemedy = 'Check the connection and install it again: it resumes where it stopped.'
const elsewhereRemedy = (file: string) =>
  file.endsWith('.gguf')
    ? 'Try again later, set HF_ENDPOINT to a mirror, or add a GGUF file of your own.'
    : 'Try again later, or set HF_ENDPOINT to a mirror.'

export function downloadFailed(
  { title, file }: HubEntry,
  why: string,
  remedy = elsewhereRemedy(file),
): CroftError {
  return new CroftError('download_failed', `${title} could not be downloaded: ${why}.`, { remedy })
}

export function createHub(environment: NodeJS.ProcessEnv, stallMs: number): Hub {
  const endpoint = (environment.HF_ENDPOINT?.trim() || usualEndpoint).replace(/\/+$/, '')

  function addressOf(entry: HubEntry): URL {
    const address = URL.parse(`${endpoint}/${entry.repository}/resolve/main/${entry.file}`)
    if (address && /^https?:$/.test(address.protocol) && !address.username) return address

    const remedy = `Set it to one such as ${usualEndpoint}, or unset it.`
    throw downloadFailed(entry, 'HF_ENDPOINT is not a plain http or https address', remedy)
  }

  /** Aborts a request that has been silent for too long, and names whatever ended it. */
  function watch(entry: HubEntry, cancelled: AbortSignal) {
    const ended = new AbortController()
    const timer = setTimeout(() => ended.abort(), stallMs)

    return {
      signal: AbortSignal.any([cancelled, ended.signal]),
      heard: () => void timer.refresh(),
      end() {
        clearTimeout(timer)
        ended.abort()
      },
      explain(error: unknown): unknown {
        if (cancelled.aborted) return cancelled.reason
        if (error instanceof CroftError) return error

        const { host } = addressOf(entry)
        const cause = error instanceof Error && error.cause ? error.cause : error
        const why = ended.signal.aborted
          ? `${host} sent nothing for ${stallMs / 1000} s`
          : `the connection to ${host} failed (${messageOf(cause) || messageOf(error)})`
        return downloadFailed(entry, why, resumeRemedy)
      },
    }
  }

  return {
    async describe(entry, cancelled) {
      const { signal, explain, end } = watch(entry, cancelled)
      try {
        const { checksum, bytes } = await ask(entry, addressOf(entry), { method: 'HEAD', signal })
        if (!checksum) throw downloadFailed(entry, 'the hub gave no SHA-256 to check it against')
        if (!bytes) throw downloadFailed(entry, 'the hub did not give its size')
        return { checksum, bytes }
      } catch (error) {
        throw explain(error)
      } finally {
        end()
      }
    },

    async *read(entry, file, from, cancelled) {
      const { signal, heard, explain, end } = watch(entry, cancelled)
      try {
        const headers: Record<string, string> = from > 0 ? { Range: `bytes=${from}-` } : {}
        const { response, checksum } = await ask(entry, addressOf(entry), { headers, signal })
        if (checksum && checksum !== file.checksum) {
          throw downloadFailed(entry, 'the file changed on the hub', 'Install it again.')
        }

        // A server that knows no ranges starts from the beginning.
        let position = Number(
          /^bytes (\d+)-/.exec(response.headers.get('content-range') ?? '')?.[1] ?? 0,
        )
        if (position > from) throw downloadFailed(entry, 'the hub sent the wrong part of it')

        for await (const chunk of response.body ?? []) {
          heard()
          const fresh = chunk.subarray(Math.max(0, from - position))
          position += chunk.length
          if (position > file.bytes) throw downloadFailed(entry, 'it is larger than the hub said')
          yield fresh
        }
        if (position < file.bytes) throw downloadFailed(entry, 'it broke off', resumeRemedy)
      } catch (error) {
        throw explain(error)
      } finally {
        end()
      }
    },
  }
}

interface Asking {
  method?: 'HEAD'
  headers?: Record<string, string>
  signal: AbortSignal
}

/** Follows redirects by hand, because the checksum is on the redirect and not on the file. */
async function ask(entry: HubEntry, start: URL, asking: Asking) {
  const headers = { ...asking.headers, 'Accept-Encoding': 'identity' }
  let address = start
  let checksum: string | undefined
  let bytes: number | undefined

  for (let redirects = 0; redirects <= mostRedirects; redirects++) {
    const response = await fetch(address, { ...asking, headers, redirect: 'manual' })
    const header = (name: string) => response.headers.get(name) ?? undefined
    checksum ??= checksumIn(entry, header('x-linked-etag'))
    bytes ??= sizeIn(header('x-linked-size'))

    const location = header('location')
    if (location === undefined || response.status < 300 || response.status >= 400) {
      refuseUnlessFile(entry, address, response)
      // A storage server's own etag can look like a SHA-256 and be some other hash.
      if (address.origin === start.origin) checksum ??= checksumIn(entry, header('etag'))
      return { response, checksum, bytes: bytes ?? sizeIn(header('content-length')) }
    }

    await response.body?.cancel()
    address = redirected(entry, address, location)
  }
  throw downloadFailed(entry, `${start.host} redirects without end`)
}

export function redirected(entry: HubEntry, from: URL, location: string): URL {
  const to = new URL(location, from)
  if (to.protocol === 'https:' || to.protocol === from.protocol) return to

  throw downloadFailed(entry, `${from.host} redirected to an address that is not https`)
}

function refuseUnlessFile(entry: HubEntry, { host }: URL, response: Response): void {
  if (!response.ok) {
    throw downloadFailed(entry, `${host} answered HTTP ${response.status} for ${entry.repository}`)
  }
  if (response.headers.get('content-type')?.includes('html')) {
    const remedy = 'If this network has a sign-in page, sign in. Then install it again.'
    throw downloadFailed(entry, `${host} sent a web page in place of the file`, remedy)
  }
}

function checksumIn({ isSmall }: HubEntry, etag: string | undefined): string | undefined {
  const digits = /^(?:W\/)?"?([0-9a-f]{40}|[0-9a-f]{64})"?$/i.exec(etag ?? '')?.[1]?.toLowerCase()
  return isSmall || digits?.length === 64 ? digits : undefined
}

function sizeIn(header: string | undefined): number | undefined {
  return /^\d{1,15}$/.test(header ?? '') ? Number(header) : undefined
}
