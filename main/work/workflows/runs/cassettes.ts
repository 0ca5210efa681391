import { z } from 'zod'
import type { Handlers } from '../../../base/caller.ts'
import type { Foundation } from '../../../base/foundation.ts'
import { newId, sha256 } from '../../../base/ids.ts'
import { isObject, parseJsonAs } from '../../../base/json.ts'
import { type CassetteUse, CroftError, failure, type Json, json } from '../../../contract/index.ts'
import type { Config } from '../definition.ts'
import type { PreparedLeaf } from '../leaves/leaves.ts'
import { createSecrets } from './secrets.ts'
import { portableJson } from './values.ts'

const answer = z.object({ output: json, failure: failure.optional() })
export type Answer = z.infer<typeof answer>

interface User {
  runId: string
  personId: string
  agentId: string | null
}

/** One run's use of a cassette. Equal requests get their answers in the order of recording. */
export interface Tape {
  mode: CassetteUse['mode']
  keyOf(stepType: string, leaf: Pick<PreparedLeaf, 'input' | 'secrets'>): string
  record(key: string, answer: Answer): void
  play(key: string): Answer
  /** A recording run that is done and made no outside call leaves an empty cassette. */
  finish(): void
}

export interface Cassettes {
  handlers: Handlers<`cassettes.${string}`>
  /** Throws where a run could not use it so. */
  requireUsable(user: Omit<User, 'runId'>, use: CassetteUse): void
  /** `used` counts the calls that the run has made already. Its first recording replaces the old. */
  open(user: User, use: CassetteUse, used: ReadonlyMap<string, number>): Tape
}

interface Row {
  id: string
  agentId: string | null
  calls: number
}

const recordAgain = 'Record it again.'

export function createCassettes({ store, clock, home }: Foundation): Cassettes {
  const portable = portableJson(home)

  function find(personId: string, name: string): Row | undefined {
    const sql =
      'SELECT id, agent_id AS agentId, calls FROM cassettes WHERE person_id = ? AND name = ?'
    return store.get(sql, personId, name)
  }

  const remove = (personId: string, name: string) =>
    store.run('DELETE FROM cassettes WHERE person_id = ? AND name = ?', personId, name)

  function replace({ personId, agentId }: User, name: string): string {
    const [id, at] = [newId(), clock.now().toISOString()]
    remove(personId, name)
    store.run('INSERT INTO cassettes VALUES (?, ?, ?, ?, 0, ?)', id, personId, agentId, name, at)
    return id
  }

  function append(id: string, key: string, given: Answer): void {
    store.run(
      `INSERT INTO cassette_calls
       SELECT :id, :key, coalesce(max(ordinal) + 1, 0), :answer
       FROM cassette_calls WHERE cassette_id = :id AND key = :key`,
      { id, key, answer: portable.write(given) },
    )
    store.run('UPDATE cassettes SET calls = calls + 1 WHERE id = ?', id)
  }

  function read(personId: string, name: string, key: string, ordinal: number): Answer {
    const cassette = find(personId, name)
    if (!cassette) throw noCassette(name, 'cassette_miss')

    const calls = 'FROM cassette_calls WHERE cassette_id = ?'
    const sql = `SELECT answer ${calls} AND key = ? AND ordinal = ?`
    const row = store.get<{ answer: string }>(sql, cassette.id, key, ordinal)
    const found = row && parseJsonAs(answer, portable.expand(row.answer))
    if (found) return found

    const { count } = store.one<{ count: number }>(`SELECT count(*) AS count ${calls}`, cassette.id)
    const how = { remedy: recordAgain }
    if (row || count !== cassette.calls)
      throw new CroftError('cassette_damaged', `The cassette "${name}" is damaged.`, how)
    throw new CroftError('cassette_miss', `The cassette "${name}" does not hold this call.`, how)
  }

  return {
    requireUsable({ personId, agentId }, { name, mode }) {
      const found = find(personId, name)
      if (mode === 'replay' && !found) throw noCassette(name, 'cassette_miss')
      if (mode === 'record' && found && agentId !== null && found.agentId !== agentId) {
        throw new CroftError('forbidden', `Someone else recorded the cassette "${name}".`, {
          remedy: 'Record under another name.',
        })
      }
    },

    open(user, { name, mode }, used) {
      const counts = new Map(used)
      const count = (key: string) => counts.set(key, (counts.get(key) ?? 0) + 1)

      return {
        mode,

        keyOf(stepType, leaf) {
          // Only this call's own secrets count, so that the key does not depend on earlier steps.
          const secrets = createSecrets()
          secrets.learn(leaf.secrets)
          const request = secrets.from(secrets.fromMessage(withoutTimeout(leaf.input)))
          return sha256(portable.write([stepType, sorted(request)]).replaceAll(user.runId, ''))
        },

        record(key, given) {
          const begun = counts.size > 0 ? find(user.personId, name) : undefined
          append(begun?.id ?? replace(user, name), key, given)
          count(key)
        },

        finish() {
          if (mode === 'record' && counts.size === 0) store.transaction(() => replace(user, name))
        },

        play(key) {
          const found = read(user.personId, name, key, counts.get(key) ?? 0)
          count(key)
          return found
        },
      }
    },

    handlers: {
      'cassettes.list': (_input, { person }) => ({
        cassettes: store.all(
          'SELECT name, calls, at FROM cassettes WHERE person_id = ? ORDER BY name',
          person.id,
        ),
      }),
      'cassettes.remove'({ name }, { person }) {
        if (remove(person.id, name) === 0) throw noCassette(name, 'not_found')
        return {}
      },
    },
  }
}

function noCassette(name: string, code: 'not_found' | 'cassette_miss'): CroftError {
  return new CroftError(code, `There is no cassette named "${name}".`, {
    remedy: 'See those that there are with: croft cassettes list',
  })
}

const withoutTimeout = ({ timeoutSeconds: _timeout, ...request }: Config): Config => request

function sorted(value: Json): Json {
  if (Array.isArray(value)) return value.map(sorted)
  if (!isObject(value)) return value

  const fields = Object.entries(value).sort(([one], [other]) => (one < other ? -1 : 1))
  return Object.fromEntries(fields.map(([name, inner]) => [name, sorted(inner)]))
}
