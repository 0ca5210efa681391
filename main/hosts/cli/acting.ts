import { toCroftError } from '../../base/failures.ts'
import { socketToCroft } from '../../base/inside-the-wall.ts'
import { CroftError, type Output, signsIn, unwrap } from '../../contract/index.ts'
import type { Connection } from '../connection/index.ts'
import type { Credentials } from '../server/index.ts'
import { questionsOnTerminal } from './questions.ts'

/** Whom one command acts as: the holder of CROFT_TOKEN, or the owner, or else whoever signs in. */
export interface Acting {
  /** The same connection, as that person. They are asked, if need be, when it is first used. */
  over(connection: Connection): Connection
  /** Whether someone signed in for this command, and `end` has a token to end. */
  hasSession(): boolean
  end(connection: Connection): Promise<void>
}

/** An empty CROFT_TOKEN is a wrong one: a script whose token went missing must not become the owner. */
export function givenCredentials(): Credentials {
  return { token: process.env.CROFT_TOKEN }
}

export function createActing(agent?: string): Acting {
  const given = givenCredentials()
  let session: string | undefined
  let finding: Promise<Credentials> | undefined

  async function find(connection: Connection): Promise<Credentials> {
    if (given.token !== undefined || socketToCroft()) return { ...given, agent }

    const asOwner = await connection.call('people.me', {})
    if (asOwner.ok) return { agent }

    const questions = asOwner.error.code === 'unauthorized' ? questionsOnTerminal() : undefined
    if (!questions) throw CroftError.from(asOwner.error)

    try {
      const name = await questions.ask('Who are you? ')
      const passcode = await questions.askSecret('Passcode: ')
      const reply = await connection.call('people.signIn', { name, passcode })
      session = (unwrap(reply) as Output<'people.signIn'>).token
      return { token: session, agent }
    } finally {
      questions.close()
    }
  }

  function over(connection: Connection): Connection {
    const credentials = () => (finding ??= find(connection))

    return {
      ...connection,
      async call(method, input, other) {
        try {
          const acting =
            other ?? (bringsPasscode(method, input) ? { ...given, agent } : await credentials())
          return await connection.call(method, input, acting)
        } catch (error) {
          return { ok: false, error: toCroftError(error).toJSON() }
        }
      },
      follow: async (listener) => connection.follow(listener, { credentials: await credentials() }),
      hold: async () => connection.hold(await credentials()),
    }
  }

  return {
    over,
    hasSession: () => session !== undefined,
    async end(connection) {
      const token = session
      session = undefined
      // If this fails, the token has ended already, or is known to nobody once this process has.
      if (token !== undefined) await connection.call('people.signOut', { lock: true }, { token })
    },
  }
}

function bringsPasscode(method: string, input: unknown): boolean {
  return signsIn(method) && Boolean((input as { passcode?: unknown } | null)?.passcode)
}
