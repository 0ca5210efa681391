export const methods = {
  'notes.compact': [
    'agent',
    (it) => [{ id: it.note, expectedRevision: it.revision, text: 'Taken' }],
  ],
  'forgetting.list': ['person', (it) => [{ vault: it.vault }]],
  'forgetting.allow': ['person', (it) => [{ vault: it.vault, id: 'any' }]],
  'forgetting.preview': ['person', (it) => [{ id: it.note }]],
  'forgetting.erase': ['person', (it) => [{ id: it.note, confirmation: 'any' }]],
}

export const events = {}
