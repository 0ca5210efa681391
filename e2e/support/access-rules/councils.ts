const none = () => [{}]
const byId = (it) => [{ id: it.council }]
const sitting = (it, at) => [
  [{ agent: it.agent }, { agent: at.own.agent }],
  [{ model: it.provider }, { agent: at.own.agent }],
]

export const methods = {
  'pools.list': ['person', none],
  'pools.set': ['person', (it) => [{ name: 'theirs', members: [it.agent] }]],
  'pools.remove': ['person', (it) => [{ name: it.pool }]],
  'pools.tasks': ['person', (it) => [{}, { conversationId: it.conversation }]],
  'councils.ask': [
    'adult',
    (it, at) => sitting(it, at).map((members) => ({ question: 'Tea?', members })),
  ],
  'councils.review': [
    'adult',
    (it) => [
      { subject: { kind: 'note', id: it.note } },
      { subject: { kind: 'inbox', id: it.item } },
    ],
  ],
  'councils.list': ['adult', (it) => [{}, { about: it.note }]],
  'councils.read': ['adult', byId],
  'councils.pick': ['adult', (it) => [{ id: it.council, contribution: null }]],
  'councils.again': ['adult', byId],
  'councils.cancel': ['adult', byId],
  'councils.delete': ['adult', byId],
}

export const events = { 'pools.changed': 'own', 'councils.changed': 'own' }
