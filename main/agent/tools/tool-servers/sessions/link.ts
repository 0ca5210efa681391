import type { Transport } from '@modelcontextprotocol/sdk/shared/transport.js'

/** Why a server cannot be used. The message completes `The tool server "NAME" …`. */
export class Outage extends Error {
  readonly #said: string
  readonly remedy: string | undefined

  constructor(message: string, more: { said?: string; remedy?: string } = {}) {
    super(message)
    this.#said = more.said ?? ''
    this.remedy = more.remedy
  }

  /** The server's own words, with its secrets still in them. Printing the error leaves them out. */
  get said(): string {
    return this.#said
  }
}

/** One way to a server. It calls `onOutage` when it can carry no more. */
export interface Link {
  transport: Transport
  /** What the server has said besides MCP, which may explain a failure. */
  asides(): string
  /** Never rejects. Without grace, the server is given no time to end by itself. */
  end(grace: boolean): Promise<void>
}

export type OnOutage = (outage: Outage) => void
