import { CommanderError } from 'commander'
import { toCroftError } from '../../base/failures.ts'
import { describeFailure } from '../../contract/index.ts'
import { shieldText } from './define.ts'
import { createProgram } from './program.ts'
import { complain, exit, ignoreClosedPipes } from './terminal.ts'

ignoreClosedPipes()
try {
  await createProgram().parseAsync(process.argv.slice(2).map(shieldText), { from: 'user' })
} catch (error) {
  if (error instanceof CommanderError) {
    process.exitCode = error.exitCode === 0 ? 0 : 2
  } else {
    complain(describeFailure(toCroftError(error)))
    process.exitCode = 1
  }
}
await exit()
