const searches = (it) => [{ query: 'secret' }, { query: 'secret', vault: it.vault }]

export const methods = {
  'recall.search': ['agent', searches],
  'index.status': ['person', () => [{}]],
  'index.read': ['person', (it) => [{ id: it.note }]],
  'index.settle': ['agent', () => [{}]],
  'index.rebuild': ['person', (it) => [{ vault: it.vault, wait: true }]],
}

export const events = {}
