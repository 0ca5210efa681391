const unknown = () => [{ model: 'no such model' }]

export const methods = {
  'encoders.list': ['person', () => [{}]],
  'encoders.cancel': ['owner', unknown],
  'encoders.remove': ['owner', unknown],
  'encoders.useServer': ['person', (it) => [{ providerId: it.provider, model: 'embedder' }]],
  'encoders.leaveServer': ['person', () => [{}]],
}

export const events = {}
