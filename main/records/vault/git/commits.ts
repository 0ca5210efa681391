import type { Signer } from '../../../base/signatures.ts'
import { type GitObject, makeObject } from './objects.ts'

export interface Commit {
  tree: string
  parents: string[]
  author: { name: string; email: string }
  at: Date
  summary: string
}

export interface ParsedCommit extends Commit {
  signature: string | undefined
  /** The bytes that the signature covers. */
  signed: Buffer
}

/** On a rewritten commit that the machine signed, since its author's key was gone. */
export const standInHeader = 'croft-signer machine'

export function makeCommit(commit: Commit, signer: Signer): GitObject {
  // Angle brackets would end the name early, and git then calls the commit malformed.
  const name = commit.author.name.replace(/</g, '‹').replace(/>/g, '›')
  const stamp = `${name} <${commit.author.email}> ${Math.floor(commit.at.getTime() / 1000)} +0000`
  const headers = [
    `tree ${commit.tree}`,
    ...commit.parents.map((parent) => `parent ${parent}`),
    `author ${stamp}`,
    `committer ${stamp}`,
  ].join('\n')

  const signature = signer.sign(Buffer.from(`${headers}\n\n${commit.summary}\n`))
  const signatureHeader = `gpgsig ${signature.replaceAll('\n', '\n ')}`
  return makeObject('commit', Buffer.from(`${headers}\n${signatureHeader}\n\n${commit.summary}\n`))
}

export function parseCommit(content: Buffer): ParsedCommit {
  const text = content.toString()
  const headersEnd = text.indexOf('\n\n')
  const headers = text.slice(0, headersEnd < 0 ? undefined : headersEnd)
  const message = text.slice(headers.length)

  const tree = /^tree ([0-9a-f]{40})$/m.exec(headers)?.[1]
  const [, name, email, seconds] = /^author (.*?) ?<([^<>]*)> (\d+) /m.exec(headers) ?? []
  if (tree === undefined || name === undefined || email === undefined) {
    throw new Error('a git commit is malformed')
  }

  const signatureHeader = /\ngpgsig ([^\n]*(?:\n [^\n]*)*)/
  return {
    tree,
    parents: Array.from(headers.matchAll(/(?<=^parent )[0-9a-f]{40}$/gm), ([id]) => id),
    author: { name, email },
    at: new Date(Number(seconds) * 1000),
    summary: message.trim().split('\n', 1).join(''),
    signature: signatureHeader.exec(headers)?.[1]?.replaceAll('\n ', '\n'),
    signed: Buffer.from(headers.replace(signatureHeader, '') + message),
  }
}
