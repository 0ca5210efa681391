const vault =
  (more = {}) =>
  (it) => [{ vault: it.vault, ...more }]

export const methods = {
  'vaults.sync': ['agent', vault()],
  'sync.status': ['adult', vault()],
  'sync.link': ['adult', vault({ url: 'nowhere' })],
  'sync.update': ['adult', vault({ automatic: false })],
  'sync.stop': ['adult', vault()],
  'sync.unlink': ['adult', vault()],
  'sync.replace': ['adult', vault()],
  'sync.adopt': ['adult', vault()],
  'sync.rejoin': ['adult', vault()],
}

export const events = { 'sync.changed': 'own' }
