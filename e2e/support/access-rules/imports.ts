const into = (it, at) => [
  { path: at.root, agent: it.agent, wait: true },
  { path: `${at.vaults}/${it.vault}`, agent: at.own.agent, wait: true },
]
const byId = (it) => [{ id: it.imported }]

export const methods = {
  'imports.start': ['adult', into],
  'imports.preview': ['adult', into],
  'imports.read': ['adult', byId],
  'imports.list': ['adult', () => [{}]],
  'imports.cancel': ['adult', byId],
  'imports.undo': ['adult', byId],
  'imports.browse': ['adult', (it, at) => [{ path: `${at.vaults}/${it.vault}` }]],
}

export const events = { 'imports.changed': 'own' }
