const none = () => [{}]
const intoVault = (it, at) => [{ folder: `${at.vaults}/${it.vault}` }]
const fromVault = (it, at) => [{ path: `${at.vaults}/${it.vault}/instructions.md` }]

export const methods = {
  'backups.status': ['owner', none],
  'backups.create': ['owner', intoVault],
  'backups.setDaily': ['owner', intoVault],
  'backups.stopDaily': ['owner', none],
  'backups.runDaily': ['owner', none],
  'backups.find': ['owner', fromVault],
  'backups.verify': ['owner', fromVault],
  'backups.restore': ['owner', fromVault],
  'backups.cancel': ['owner', none],
}

export const events = { 'backups.changed': 'household' }
