import { posix } from 'node:path'
import type { Redirect, Redirection } from 'unbash'
import { isSurelyFolder } from './builtins/folders.ts'
import { assign, copyOf, type State } from './state.ts'
import type { Step } from './step.ts'
import {
  figure,
  joinStreams,
  linesOf,
  silence,
  someOf,
  type Stream,
  unknownStream,
} from './text.ts'
import { placesOf, readFile, touch, writeFile } from './touches.ts'
import { expandHereDoc, expandText, expandWord } from './words.ts'

interface Wiring {
  stdin: Stream
  stdout?: { places: string[]; isAppended: boolean } | 'another descriptor'
  /** If a file does not open, the command is not run. */
  mayFail: boolean
}

/** Reads a command with its redirects: what it is fed, and what it leaves in files. */
export function withRedirects(
  step: Step,
  redirects: readonly Redirection[],
  read: (step: Step) => State[],
): State[] {
  if (redirects.length === 0) return read(step)

  const wiring: Wiring = { stdin: step.stdin, mayFail: false }
  for (const redirect of redirects) wire(step, redirect, wiring)

  const { stdin, stdout, mayFail } = wiring
  const unrun = mayFail ? [{ ...copyOf(step.state), succeeded: false }] : []
  if (!stdout) return [...read({ ...step, stdin }), ...unrun]

  const earlier = step.state.out
  step.state.out = silence

  const ends = read({ ...step, stdin, isCaptured: true }).map((end) => {
    if (stdout === 'another descriptor') {
      // An outer redirect may bring it back to whoever reads this command.
      return {
        ...end,
        out: step.isCaptured ? joinStreams(earlier, someOf(linesOf(end.out))) : earlier,
      }
    }
    for (const place of stdout.places) step.reading.disk.write(place, end.out, stdout.isAppended)
    return { ...end, out: earlier }
  })
  return [...ends, ...unrun]
}

function wire(step: Step, redirect: Redirection, wiring: Wiring): void {
  const { descriptor } = redirect
  if (descriptor?.type === 'FileDescriptorVariable') assign(step.state, descriptor.name, [figure])

  if (redirect.type === 'Redirect') {
    const paths = redirect.target ? expandWord(step, redirect.target) : []
    if (paths.length !== 1) wiring.mayFail = true
    for (const path of paths) wireFile(step, redirect, path, wiring)
    return
  }

  const word = redirect.type === 'HereString' && redirect.target
  const text =
    redirect.type === 'HereDoc'
      ? expandHereDoc(step, redirect)
      : `${word ? expandText(step, word) : ''}\n`
  if (isFor(redirect, 0)) wiring.stdin = { text }
}

function wireFile(step: Step, redirect: Redirect, path: string, wiring: Wiring): void {
  const { operator } = redirect
  const isInput = operator.startsWith('<')
  const isCopy = operator.endsWith('&') && /^[\d\uFDD1]*-?$/.test(path)
  wiring.mayFail ||= isCopy ? !/^[012-]$/.test(path) : !surelyOpens(step, path, isInput)

  if (isInput) {
    const text = isCopy ? unknownStream : readFile(step, path)
    if (isFor(redirect, 0)) wiring.stdin = text
  } else if (isCopy || /^\/dev\/(std|fd\/)/.test(path)) {
    if (!isCopy) touch(step, path)
    if (isFor(redirect, 1)) wiring.stdout = 'another descriptor'
  } else if (isFor(redirect, 1)) {
    wiring.stdout = { places: touch(step, path), isAppended: operator.endsWith('>>') }
  } else writeFile(step, path, unknownStream)
}

function isFor({ descriptor }: Redirection, usual: number): boolean {
  return !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === usual)
}

function surelyOpens(step: Step, path: string, isInput: boolean): boolean {
  if (/^\/dev\/(null|std(in|out|err)|fd\/1\d\d)$/.test(path)) return true

  const { disk } = step.reading
  const [place, ...others] = placesOf(step, path)
  if (!place || others.length > 0 || !disk.isSteady(place) || !disk.isOwn(place)) return false
  if (isInput) return disk.inspect(place)?.isFile() === true
  return disk.kindAt(place) !== 'folder' && isSurelyFolder(step, posix.dirname(place))
}
