import { unescape } from 'node:querystring'
import { z } from 'zod'
import { excerpt } from '../../../base/text.ts'
import { createWorker } from '../../../base/workers.ts'
import { CroftError } from '../../../contract/index.ts'
import type { ActionOutput, Actor, Tool } from '../../../guards/pipeline/index.ts'
import { type Answer, endpointOf, exchange, type Wall } from '../../../guards/wall/index.ts'
import { toolArguments, wholeNumber } from '../arguments.ts'
import { webLimits } from './limits.ts'
import type { PageJobs } from './page.worker.ts'
import { untrusted } from './untrusted.ts'

const input = toolArguments(
  { url: z.string(), offset: wholeNumber.optional() },
  { uri: 'url', link: 'url' },
)

const headers = {
  'user-agent': 'Croft',
  accept: 'text/markdown, text/html;q=0.9, text/*;q=0.8, */*;q=0.5',
  'accept-encoding': 'gzip, br',
}

export function createWebFetch(
  wall: Pick<Wall, 'pagesOf'>,
  seconds = webLimits.seconds,
): Tool<z.infer<typeof input>> {
  async function fetchPage(url: URL, offset: number, { caller }: Actor, signal: AbortSignal) {
    const { reach, vet } = wall.pagesOf(caller)
    const answer = await exchange(
      { url, method: 'GET', headers, body: undefined },
      {
        reach,
        redirects: webLimits.redirects,
        bytes: webLimits.pageBytes,
        tooLarge,
        follows: (from, to) =>
          from.host === to.host && (to.protocol === 'https:' || from.protocol === 'http:'),
      },
      signal,
    )
    if (answer.elsewhere) {
      vet(endpointOf(answer.elsewhere))
      return redirection(url, answer.elsewhere)
    }

    if (answer.status >= 300) return failure(answer, signal)
    return { text: partOf(await textOf(answer, signal), url, offset) }
  }

  return {
    name: 'WebFetch',
    description: 'I read a web page as text, after my person’s yes.',
    offeredWith: ['WebFetch'],
    isOfUse: ({ agent }) => !agent.localOnly || (agent.network && agent.privateHosts.length > 0),
    input,

    plan({ url: address, offset = 0 }, actor) {
      const url = parseAddress(address)
      // With the toggle off, the pipeline has the clearer refusal.
      if (actor.agent.tools.WebFetch) wall.pagesOf(actor.caller).vet(endpointOf(url))

      return {
        summary: `Fetch ${excerpt(url.host + url.pathname.replace(/\/$/, ''), 80)}`,
        admittedBy: ['WebFetch'],
        isSlow: true,
        effects: [{ kind: 'web', host: url.host, url: url.href }],
        governed: { kind: 'tool', words: unescape(url.href.replaceAll('+', ' ')) },

        async run(stop) {
          const timeUp = new AbortController()
          const timer = setTimeout(() => timeUp.abort(outOfTime(url, seconds)), seconds * 1000)
          const signal = AbortSignal.any([stop, timeUp.signal])
          return fetchPage(url, offset, actor, signal).finally(() => clearTimeout(timer))
        },
      }
    },
  }
}

function parseAddress(given: string): URL {
  const bad = (fault: string) =>
    new CroftError('invalid_input', `"${excerpt(given, 80)}" ${fault}.`, {
      remedy: 'An address looks like https://example.org/page.',
    })

  const text = given.trim()
  const lacksScheme = /^([^\s/:@]+\.[^\s/:@]+|localhost)(:\d+)?([/?#]|$)/i.test(text)
  const url = URL.parse(lacksScheme ? `https://${text}` : text)
  if (!url || !/^https?:$/.test(url.protocol)) throw bad('is no http or https address')
  // It would also let an address pose as another: https://bank.example@elsewhere.example.
  if (url.username + url.password !== '')
    throw new CroftError('invalid_input', 'WebFetch sends no name or password in an address.')

  url.hash = ''
  if (url.href.length > webLimits.addressCharacters)
    throw bad(`is over ${webLimits.addressCharacters} characters`)
  return url
}

/** Each page gets a thread of its own, so that one which takes too long can be ended. */
async function textOf({ url, headers, bytes }: Answer, signal: AbortSignal): Promise<string> {
  signal.throwIfAborted()
  const worker = createWorker<PageJobs>('page', import.meta.url)
  const stop = () => void worker.stop()
  signal.addEventListener('abort', stop)
  try {
    return await worker.run('read', { address: url.href, type: headers['content-type'], bytes })
  } catch (error) {
    signal.throwIfAborted()
    throw error
  } finally {
    signal.removeEventListener('abort', stop)
    await worker.stop()
  }
}

function partOf(text: string, { host }: URL, offset: number): string {
  if (text === '')
    return `${host} gave a page with no text. It may need JavaScript, which is not run.`
  if (offset >= text.length) {
    const message = `The page has ${text.length} characters, so there are none from ${offset} on.`
    throw new CroftError('invalid_input', message)
  }

  const end = offset + webLimits.characters
  const part = untrusted(host, text.slice(offset, end))
  if (end >= text.length) return part
  return `${part}\n[The page has ${text.length} characters. For more, pass offset: ${end}.]`
}

function redirection(from: URL, to: URL): ActionOutput {
  const said = `${from.host} redirects to an address that the yes does not cover. It was not fetched: to read it, call WebFetch with it.`
  return { text: `${said}\n${untrusted(from.host, excerpt(to.href, webLimits.addressCharacters))}` }
}

async function failure(answer: Answer, signal: AbortSignal): Promise<ActionOutput> {
  const { url, status, headers, bytes } = answer
  const hasWords = bytes.length > 0 && /^text\/|json/i.test(headers['content-type'] ?? '')
  const said = hasWords ? excerpt(await textOf(answer, signal), webLimits.errorCharacters) : ''
  return {
    text: said && untrusted(url.host, said),
    failure: new CroftError('tool_failed', `${url.host} answered with status ${status}.`),
  }
}

function tooLarge(host: string): CroftError {
  const most = `${webLimits.pageBytes / 2 ** 20} MB`
  return new CroftError('too_large', `${host} sent more than ${most}, the most for one page.`)
}

function outOfTime({ host }: URL, seconds: number): CroftError {
  return new CroftError('timed_out', `The page of ${host} was not read after ${seconds} s.`)
}
