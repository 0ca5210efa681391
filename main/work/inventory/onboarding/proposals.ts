import type { Caller } from '../../../base/caller.ts'
import { parseInput } from '../../../base/failures.ts'
import { newId, sha256 } from '../../../base/ids.ts'
import { excerpt, fold } from '../../../base/text.ts'
import { entryLimits, entryText, type Project } from '../../../contract/index.ts'
import type { NewEntry } from '../../../guards/integrity/index.ts'
import type { InventoryNeeds } from '../needs.ts'
import type { Statement } from './guidance.ts'

interface Proposal {
  projectId: string
  digest: string
  entry: NewEntry
}

/** Brings the inbox into line with what a project's documents say now. Nothing comes into force. */
export type Propose = (
  caller: Caller,
  project: Project,
  statements: Statement[],
) => { waiting: number; answered: number; remaining: number }

const prefix = 'onboarding/'

const digestOf = ({ kind, text }: Statement) => sha256(`${kind} ${fold(excerpt(text, Infinity))}`)

export function createProposals({ store, inbox, governed }: InventoryNeeds): Propose {
  inbox.handle<Proposal>(
    'proposal',
    {
      async apply({ answer, payload: { projectId, digest, entry }, person, text }) {
        const edited = text === undefined ? {} : { text: parseInput(entryText, text, 'The text') }
        if (answer !== 'discard') await governed.add(person, { ...entry, ...edited })
        store.run('INSERT OR IGNORE INTO onboarding_answers VALUES (?, ?)', projectId, digest)
      },
    },
    prefix,
  )

  function ask({ person }: Caller, project: Project, digest: string, statement: Statement): void {
    const { kind, text, reason, path, line } = statement
    const proposed = { kind, text, reason, scope: { kind: 'project' as const, name: project.name } }
    const entry = { ...proposed, key: newId(), proposedBy: excerpt(path, 200) }

    inbox.ask({
      kind: 'proposal',
      personId: person.id,
      subject: `${prefix}${project.id}/${digest}`,
      revision: sha256(JSON.stringify(proposed)),
      payload: { projectId: project.id, digest, entry } satisfies Proposal,
      card: {
        title: `From ${excerpt(path, 60)} in ${project.name}: ${excerpt(text, 60)}`,
        reason: `Found at line ${line}. Anyone may have written it, and it binds no agent unless you accept.`,
        answers: ['accept', 'edit', 'discard'],
        proposed,
      },
    })
  }

  return (caller, project, statements) =>
    store.transaction(() => {
      const sql = 'SELECT digest FROM onboarding_answers WHERE project_id = ?'
      const answered = new Set(
        store.all<{ digest: string }>(sql, project.id).map((it) => it.digest),
      )
      // AGENTS.md and CLAUDE.md often say the same.
      const said = [...Map.groupBy(statements, digestOf)]
      const open = said.filter(([digest]) => !answered.has(digest))
      const asked = new Map(open.slice(0, entryLimits.openProposals))

      const own = `${prefix}${project.id}/`
      for (const subject of inbox.subjects('proposal', own))
        if (!asked.has(subject.slice(own.length))) inbox.withdraw('proposal', subject)
      for (const [digest, [first]] of asked) if (first) ask(caller, project, digest, first)

      return {
        waiting: asked.size,
        answered: said.length - open.length,
        remaining: open.length - asked.size,
      }
    })
}
