import { CroftError, type TerminalOutput } from '../../../../contract/index.ts'
import type { Jobs } from '../protocol.ts'
import { createBacklog } from './backlog.ts'
import { type Program, startProgram } from './program.ts'
import { createScreen } from './screen.ts'
import { splitUnfinished } from './sequences.ts'

/** The program waits while this many characters have yet to be drawn. */
const mostUndrawn = 256 * 1024

/** A program, the screen that it draws on, and the output that viewers have yet to read. */
export function createSession(onExit: (status: number) => void): Jobs {
  let program: Program | undefined
  let unfinished = ''
  let undrawn = 0

  const screen = createScreen((reply) => program?.answer(reply))
  const backlog = createBacklog(pace)

  function pace(): void {
    program?.hold(undrawn > mostUndrawn || backlog.isViewerBehind())
  }

  function take(printed: string): void {
    const [whole, rest] = splitUnfinished(unfinished + printed)
    unfinished = rest
    undrawn += whole.length

    // Viewers get only what has been drawn here, so a redraw and an offset always agree.
    screen.draw(whole, () => {
      undrawn -= whole.length
      backlog.add(whole)
      pace()
    })
    pace()
  }

  function finish(status: number): void {
    screen.draw('', () => {
      onExit(status)
      backlog.end()
    })
  }

  function redraw(): TerminalOutput {
    return { ...backlog.skipToEnd(), data: screen.serialize(), redraw: screen.size() }
  }

  return {
    async start({ launch, look }) {
      screen.restyle(look)
      program = await startProgram(launch, look, { onOutput: take, onExit: finish })
    },
    async read({ after, waitMs }) {
      if (after === undefined) return redraw()

      await backlog.waitPast(after, waitMs)
      return backlog.since(after) ?? redraw()
    },
    text: screen.text,
    write({ data, binary }) {
      if (!program) throw new CroftError('busy', 'The tab has not started yet.')
      program.type(Buffer.from(data, binary ? 'latin1' : 'utf8'))
    },
    resize(look) {
      screen.restyle(look)
      program?.resize(look)
    },
    stop: async () => program?.end(),
  }
}
