const byId =
  (more = {}) =>
  (it) => [{ id: it.change, ...more }]

export const methods = {
  'changes.create': [
    'adult',
    (it, at) => [
      { project: it.project, agent: at.own.agent, title: 'Mine' },
      { project: at.own.project, agent: it.agent, title: 'Mine' },
    ],
  ],
  'changes.list': ['agent', (it) => [{}, { project: it.project }]],
  'changes.read': ['agent', byId()],
  'changes.write': ['agent', byId({ stage: 'brief', text: 'Mine' })],
  'changes.draft': ['adult', byId({ stage: 'brief' })],
  'changes.stop': ['adult', byId()],
  'changes.approve': ['adult', byId({ stage: 'brief', revision: 'e'.repeat(40) })],
  'changes.repository': ['adult', byId()],
  'changes.makePacket': ['adult', byId()],
  'changes.packet': ['adult', byId()],
  'changes.launch': ['adult', byId({ client: 'codex' })],
  'changes.submit': ['adult', byId({ report: 'Done.' })],
  'changes.result': ['adult', byId()],
  'changes.diff': ['adult', byId()],
  'changes.council': ['adult', byId()],
  'changes.review': ['adult', byId({ result: 1, decision: 'accept' })],
  'changes.decideProposal': ['adult', byId({ result: 1, proposal: 1, answer: 'accept' })],
  'changes.commit': ['adult', byId()],
  'changes.pullRequest': ['adult', byId()],
  'changes.push': ['adult', byId({ remote: 'origin' })],
  'changes.removeWorktree': ['adult', byId()],
  'changes.delete': ['adult', byId()],
}

export const events = { 'changes.changed': 'own' }
