import type { Redirection } from 'unbash'
import { assign, type State } from './state.ts'
import type { Step } from './step.ts'
import { figure, joinStreams, linesOf, silence, someOf, unknownStream } from './text.ts'
import { readFile, touch, writeFile } from './touches.ts'
import { expandHereDoc, expandText, expandWord } from './words.ts'

/** Reads a command with its redirects: what it is fed, and what it leaves in files. */
export function withRedirects(
  step: Step,
  redirects: readonly Redirection[],
  read: (step: Step) => State[],
): State[] {
  if (redirects.length === 0) return read(step)

  let { stdin } = step
  let output: { places: string[]; isAppended: boolean } | 'elsewhere' | undefined

  for (const redirect of redirects) {
    const { descriptor, operator } = redirect
    if (descriptor?.type === 'FileDescriptorVariable') assign(step.state, descriptor.name, [figure])
    const isDescriptor = (usual: number) =>
      !descriptor || (descriptor.type === 'FileDescriptor' && descriptor.value === usual)

    if (redirect.type !== 'Redirect') {
      const word = redirect.type === 'HereString' && redirect.target
      const text =
        redirect.type === 'HereDoc'
          ? expandHereDoc(step, redirect)
          : `${word ? expandText(step, word) : ''}\n`
      if (isDescriptor(0)) stdin = { text }
      continue
    }

    for (const path of redirect.target ? expandWord(step, redirect.target) : []) {
      const isCopy = operator.endsWith('&') && /^[\d\uFDD1]*-?$/.test(path)
      if (operator.startsWith('<')) {
        const text = isCopy ? unknownStream : readFile(step, path)
        if (isDescriptor(0)) stdin = text
      } else if (isCopy || /^\/dev\/(std|fd\/)/.test(path)) {
        if (!isCopy) touch(step, path)
        if (isDescriptor(1)) output = 'elsewhere'
      } else if (isDescriptor(1))
        output = { places: touch(step, path), isAppended: operator.endsWith('>>') }
      else writeFile(step, path, unknownStream)
    }
  }
  if (!output) return read({ ...step, stdin })

  const earlier = step.state.out
  step.state.out = silence

  return read({ ...step, stdin, isCaptured: true }).map((end) => {
    if (output === 'elsewhere') {
      // Another redirect may bring it back to whoever reads this command.
      return {
        ...end,
        out: step.isCaptured ? joinStreams(earlier, someOf(linesOf(end.out))) : earlier,
      }
    }
    for (const place of output.places) step.reading.disk.write(place, end.out, output.isAppended)
    return { ...end, out: earlier }
  })
}
