const byId = (it) => [{ id: it.pack }]
const ofTheirThings = (it, at) => [
  { agent: it.agent, kind: 'restart' },
  { agent: at.own.agent, sources: [{ kind: 'note', id: it.note }] },
  { agent: at.own.agent, sources: [{ kind: 'conversation', id: it.conversation }] },
  { agent: at.own.agent, sources: [{ kind: 'file', path: `${at.vaults}/${it.vault}/a.md` }] },
]
const asFile = (it) => [{ text: '{}', agent: it.agent }]

export const methods = {
  'packs.preview': ['person', ofTheirThings],
  'packs.create': ['person', ofTheirThings],
  'packs.restart': ['person', (it) => [{ conversationId: it.conversation }]],
  'packs.list': ['agent', (it) => [{}, { agent: it.agent }]],
  'packs.read': ['person', byId],
  'packs.update': ['person', byId],
  'packs.give': ['person', byId],
  'packs.markdown': ['agent', byId],
  'packs.start': ['person', byId],
  'packs.export': ['person', byId],
  'packs.check': ['person', asFile],
  'packs.import': ['person', asFile],
  'packs.delete': ['person', byId],
}

export const events = { 'packs.changed': 'own' }
