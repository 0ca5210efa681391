import { type CroftEvent, type MethodName, methods } from '../../main/contract/index.ts'

const allOf = (feature: string) =>
  (Object.keys(methods) as MethodName[]).filter((name) => name.startsWith(`${feature}.`))

const ofNotes: MethodName[] = [
  'notes.list',
  'notes.read',
  'notes.history',
  'notes.search',
  'recall.search',
  ...allOf('links'),
  'vaults.status',
  'vaults.activity',
  'forgetting.list',
  'packs.read',
  'governed.list',
  'governed.read',
]

const ofClaims: MethodName[] = ['claims.overview', 'claims.list', 'claims.timeline', 'runs.read']

/** The methods whose earlier answers an event may have made wrong. */
export const outdatedBy: Partial<Record<CroftEvent['type'], MethodName[]>> = {
  'home.changed': ['home.status'],
  'people.changed': [
    'gate.policies',
    ...allOf('people'),
    ...allOf('access'),
    ...allOf('children'),
    ...allOf('visits'),
  ],
  'shares.changed': [...allOf('shares'), ...allOf('access')],
  'access.changed': [...allOf('access'), 'vaults.list'],
  'children.changed': [
    ...allOf('children'),
    ...allOf('access'),
    'terminals.list',
    'agents.list',
    'providers.list',
    'routes.read',
    'budgets.list',
  ],
  'visits.changed': [...allOf('visits'), 'people.visit'],
  'providers.changed': ['providers.list', 'encoders.list', 'models.list', 'routes.read'],
  'models.changed': ['models.list', 'encoders.list', 'index.status'],
  'usage.changed': ['usage.report', 'usage.turns', 'budgets.list', 'routes.read'],
  'agents.changed': [
    'gate.policies',
    ...allOf('access'),
    'agents.list',
    'vaults.list',
    'budgets.list',
    'routes.read',
  ],
  'folders.changed': ['gate.policies', 'folders.list', 'agents.list'],
  'inbox.changed': ['inbox.list', 'notes.read', 'vaults.status', 'sync.status'],
  'actions.changed': allOf('actions'),
  'gate.changed': ['gate.policies', 'gate.falseAlarms'],
  'audit.changed': ['audit.list', 'audit.read', 'gate.drift'],
  'grants.changed': allOf('grants'),
  'tasks.changed': allOf('tasks'),
  'wall.changed': allOf('wall'),
  'terminals.changed': allOf('terminals'),
  'tokens.changed': allOf('tokens'),
  'toolServers.changed': allOf('toolServers'),
  'workflows.changed': [...allOf('workflows'), ...allOf('steps'), ...ofClaims],
  'run.changed': [...allOf('runs'), ...allOf('cassettes')],
  'projects.changed': ['gate.policies', 'projects.list', ...ofClaims],
  'packs.changed': ['packs.list', 'packs.read'],
  'backups.changed': ['backups.status'],
  'claims.changed': ofClaims,
  'claims.switched': ['claims.status', ...ofClaims],
  'imports.changed': ['imports.list', 'imports.read', 'conversations.list'],
  'senses.changed': [...allOf('senses'), 'notices.list', 'felt.read', 'atmosphere.read'],
  'vault.changed': ['vaults.list', ...ofNotes],
  'sync.changed': ['sync.status'],
  'note.changed': ofNotes,
  'conversation.changed': [
    'inbox.list',
    'audit.list',
    'audit.read',
    'gate.falseAlarms',
    'conversations.list',
  ],
  'turn.changed': ['conversations.list', 'atmosphere.read'],
  'turn.strain': ['atmosphere.read'],
}
