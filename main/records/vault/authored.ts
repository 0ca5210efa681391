import { acceptedLine, repositoryAt } from './git/repository.ts'

export interface AuthoredRequest {
  folder: string
  head: string
  /** Of people and agents. A name would not do: it can change, and pass to someone else. */
  authorIds: string[]
}

export interface AuthoredChange {
  commit: string
  author: string
  at: string
  summary: string
}

export async function authoredChanges(request: AuthoredRequest): Promise<AuthoredChange[]> {
  const { folder, head, authorIds } = request
  const changes: AuthoredChange[] = []

  for await (const { id, author, at, summary } of acceptedLine(repositoryAt(folder), head)) {
    if (!authorIds.some((authorId) => author.email.includes(authorId))) continue
    changes.push({ commit: id, author: author.name, at: at.toISOString(), summary })
  }
  return changes
}
