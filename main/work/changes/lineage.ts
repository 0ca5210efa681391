import {
  type Delivery,
  type LineageNode,
  type ReviewDecision,
  type StageName,
  stageName,
  stageTitles,
} from '../../contract/index.ts'
import type { Mark, StoredPacket, StoredResult } from './shelf.ts'
import { stageBefore, type Staged } from './stages.ts'

interface History {
  staged: Staged
  marks: Mark[]
  packets: StoredPacket[]
  results: StoredResult[]
  delivery: Delivery | undefined
}

type Node = Omit<LineageNode, 'isCurrent'>

const decisionTitles: Record<ReviewDecision, string> = {
  accept: 'Accepted',
  request_changes: 'Changes asked for',
  reject: 'Rejected',
}

/** Every revision that was drafted, approved or built on. What a node came from stands before it. */
export function lineageOf(history: History): LineageNode[] {
  const nodes = [
    ...stageName.options.flatMap((stage) => stageNodes(stage, history)),
    ...history.packets.flatMap((packet) => roundNodes(packet, history)),
    ...commitNodes(history),
  ]
  const keys = new Set(nodes.map(({ key }) => key))
  const current = currentKeys(nodes, history)
  return nodes.map((node) => ({
    ...node,
    from: node.from.filter((key) => keys.has(key)),
    isCurrent: current.has(node.key),
  }))
}

function stageNodes(stage: StageName, { staged, marks }: History): Node[] {
  const own = marks.filter((mark) => mark.stage === stage)
  return [...Map.groupBy(own, ({ revision }) => revision)].map(([revision, all], index) => ({
    key: `${stage} ${revision}`,
    kind: stage,
    title: `${stageTitles[stage]} ${index + 1}`,
    revision,
    note: staged[stage].note,
    at: all[0]?.at ?? '',
    by: all.find(({ act }) => act === 'drafted')?.by,
    approvedBy: all.findLast(({ act }) => act === 'approved')?.by.name,
    from: [
      ...new Set(all.flatMap(({ from }) => (from ? `${stageBefore(stage) ?? ''} ${from}` : []))),
    ],
  }))
}

function roundNodes(packet: StoredPacket, { results }: History): Node[] {
  const { id, number, at, planRevision, answers } = packet
  const key = `packet ${number}`
  const from = [`plan ${planRevision}`, ...(answers === null ? [] : [`review ${answers}`])]
  return [
    { key, kind: 'packet', title: `Packet ${number}`, revision: id, at, number, from },
    ...results.filter((result) => result.packet === number).flatMap((it) => resultNodes(it, key)),
  ]
}

function resultNodes({ number, tree, at, review }: StoredResult, packet: string): Node[] {
  const [key, title] = [`result ${number}`, `Result ${number}`]
  const result: Node = { key, title, kind: 'result', revision: tree, at, number, from: [packet] }
  if (!review) return [result]

  const decided = { title: decisionTitles[review.decision], at: review.at, from: [key] }
  const by = { kind: 'person', name: review.by } as const
  return [result, { ...result, ...decided, key: `review ${number}`, kind: 'review', by }]
}

function commitNodes({ delivery, results }: History): Node[] {
  if (!delivery) return []
  const { commit: revision, at } = delivery
  const [number, from] = [results.length, [`review ${results.length}`]]
  return [{ key: 'commit', kind: 'commit', title: 'Commit', revision, at, number, from }]
}

function currentKeys(nodes: Node[], { staged, packets, results }: History): Set<string> {
  const standing = Object.values(staged).filter(({ state }) => state !== 'stale')
  const keys = new Set(standing.map(({ stage, revision }) => `${stage} ${revision ?? ''}`))
  const last = results.at(-1)
  const hasEnded = last?.review !== undefined && last.review.decision !== 'request_changes'
  if (!hasEnded && !keys.has(`plan ${packets.at(-1)?.planRevision ?? 'none'}`)) return keys

  const rounds = nodes.filter(({ note }) => note === undefined)
  const wanted = new Set(hasEnded ? ['commit', `review ${last.number}`] : [rounds.at(-1)?.key])
  for (const { key, from } of rounds.toReversed()) {
    if (!wanted.has(key)) continue
    keys.add(key)
    for (const earlier of from) wanted.add(earlier)
  }
  return keys
}
