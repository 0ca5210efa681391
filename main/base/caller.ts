import {
  CroftError,
  type MethodName,
  type methods,
  type Output,
  type Parsed,
  type Role,
} from '../contract/index.ts'

/** Who acts. It comes from the transport, never from arguments. */
export interface Caller {
  person: { id: string; name: string; role: Role }
  /** Set when an agent acts for that person. It only ever narrows the person's rights. */
  agent?: { id: string; name: string }
  /** What the caller came with, as a rule a token's hash. Their rights end when it does. */
  session?: string
  /** Set when a source reports with its own token. */
  source?: string
}

export type AgentCaller = Required<Pick<Caller, 'person' | 'agent'>>

/** Someone who has not signed in. */
export interface Stranger {
  person?: undefined
  /** They are at Croft's own window, and so may see who lives here. */
  atWindow: boolean
}

export type Visitor = Caller | Stranger

export function notSignedIn(): CroftError {
  return new CroftError('unauthorized', 'Nobody is signed in.', { remedy: 'Sign in first.' })
}

/** The same for a wrong token, an expired one, a revoked one and a removed person's. */
export function invalidToken(): CroftError {
  return new CroftError('unauthorized', 'That token is not valid for this home.', {
    remedy: 'It may have expired or been revoked. Sign in again, or ask for a new one.',
  })
}

export function requireAgent({ person, agent }: Caller): AgentCaller {
  if (agent) return { person, agent }
  throw new CroftError('forbidden', "That is done with one agent's rights, and none is named.", {
    remedy: "Add --agent NAME, or use an agent's token.",
  })
}

export type Handler<Name extends MethodName> = (
  input: Parsed<Name>,
  caller: (typeof methods)[Name]['access'] extends 'anyone' ? Visitor : Caller,
) => Output<Name> | Promise<Output<Name>>

/** The handlers of the methods whose names match, as in `Handlers<`inbox.${string}`>`. */
export type Handlers<Pattern extends string = string> = {
  [Name in Extract<MethodName, Pattern>]: Handler<Name>
}
