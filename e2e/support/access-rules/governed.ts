const adding = (said) => (it, at) => [
  { agent: it.agent, ...said },
  { scope: { kind: 'agent', name: it.agent }, ...said },
  { scope: { kind: 'project', name: it.project }, ...said },
  { agent: at.own.agent, source: { conversationId: it.conversation }, ...said },
]

export const methods = {
  'facts.add': ['agent', adding({ text: 'Planted.' })],
  'decisions.add': ['agent', adding({ text: 'Planted.' })],
  'invariants.add': ['agent', adding({ text: 'Planted.' })],
  'rejections.add': ['agent', adding({ idea: 'Planted.', reason: 'No.' })],
  'facts.retire': ['agent', (it) => [{ id: it.entry }]],
  'governed.revise': ['agent', (it) => [{ id: it.entry, text: 'Taken.' }]],
  'governed.read': ['person', (it) => [{ id: it.entry }]],
  'governed.list': [
    'person',
    (it) => [
      { status: 'all' },
      { scope: { kind: 'agent', name: it.agent } },
      { scope: { kind: 'project', name: it.project } },
    ],
  ],
}
