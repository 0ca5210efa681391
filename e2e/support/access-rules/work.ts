// The rows for workflows, runs, projects and claims.

const none = () => [{}]
const named =
  (kind, more = {}) =>
  (it) => [{ name: it[kind], ...more }]
const run =
  (more = {}) =>
  (it) => [{ runId: it.run, ...more }]
const project =
  (more = {}) =>
  (it) =>
    [it.project, it.projectId].map((id) => ({ id, ...more }))
const subjects = (it) => ['workflow', 'step', 'project'].map((kind) => ({ kind, name: it[kind] }))
/** Their claim, about their workflow and about one's own. */
const claimed =
  (key, more = {}) =>
  (it, at) =>
    [it, at.own].map(({ workflow }) => ({
      kind: 'workflow',
      name: workflow,
      [key]: it.claim,
      ...more,
    }))
const borrowing = (it) =>
  [{ type: it.step }, { type: 'subflow', config: { workflow: it.workflow } }].map((step) => ({
    yaml: JSON.stringify({ name: 'borrowed', steps: [{ id: 'theirs', ...step }] }),
  }))
const check = { description: 'Taken?' }

export const workRules = {
  'workflows.publish': ['agent', borrowing],
  'workflows.preview': ['agent', borrowing],
  'workflows.list': ['agent', none],
  'workflows.read': ['agent', named('workflow')],
  'workflows.activate': ['person', named('workflow', { version: 1 })],
  'workflows.seal': ['person', named('workflow', { sealed: true })],
  'workflows.retire': ['person', named('workflow')],
  'workflows.examples': ['agent', none],
  'workflows.run': ['agent', named('workflow')],
  'steps.publish': ['agent', () => [{ name: 'empty', source: '' }]],
  'steps.list': ['agent', none],
  'steps.read': ['agent', named('step')],
  'steps.activate': ['person', named('step', { version: 1 })],
  'steps.seal': ['person', named('step', { sealed: true })],
  'steps.retire': ['person', named('step')],
  'steps.run': ['agent', (it) => [{ type: it.step }]],

  'runs.list': ['agent', (it) => [{}, { name: it.workflow }]],
  'runs.read': ['agent', run()],
  'runs.log': ['agent', run()],
  'runs.artifacts': ['agent', run()],
  'runs.artifact': ['agent', run({ path: 'secret.txt' })],
  'runs.cancel': ['agent', run()],
  'runs.resume': ['person', run()],
  'cassettes.list': ['agent', none],
  'cassettes.remove': ['person', named('cassette')],

  'claims.status': ['agent', none],
  'claims.switch': ['owner', () => [{ on: true }]],
  'claims.overview': ['agent', none],
  'claims.list': ['agent', subjects],
  'claims.timeline': ['agent', claimed('id')],
  'claims.add': [
    'agent',
    (it) => subjects(it).map((subject) => ({ ...subject, text: 'Taken', checks: [check] })),
  ],
  'claims.edit': ['agent', (it) => [{ id: it.claim, text: 'Taken' }]],
  'claims.retire': ['agent', (it) => [{ id: it.claim }]],
  'claims.attach': ['agent', claimed('id')],
  'claims.detach': ['agent', claimed('id')],
  'checks.add': ['agent', (it) => [{ claimId: it.claim, check }]],
  'checks.edit': ['agent', (it) => [{ id: it.check, check }]],
  'checks.retire': ['agent', (it) => [{ id: it.check }]],
  'evidence.add': [
    'agent',
    (it, at) => claimed('claimId', { runId: it.run, supports: false, content: 'Taken' })(it, at),
  ],
  'evidence.gather': ['agent', run()],

  'projects.add': ['person', (it, at) => [{ path: `${at.workspaces}/${it.vault}` }]],
  'projects.onboard': ['person', project()],
  'projects.inventory': ['person', project()],
  'projects.modules': ['person', project()],
  'projects.module': ['person', project({ path: 'a.sh' })],
  'projects.diagnose': ['person', project()],
  'projects.list': ['agent', none],
  'projects.remove': ['person', named('project')],
  'projects.verify': ['agent', named('project')],
}
