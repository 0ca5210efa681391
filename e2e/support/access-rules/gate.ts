export const methods = {
  'gate.preview': ['agent', (it) => [{ agent: it.agent, kind: 'reply', text: 'Hello' }]],
  'gate.policies': ['person', () => [{}]],
  'gate.setPolicy': [
    'person',
    (it) => [{ target: { kind: 'agent', name: it.agent }, policy: 'relaxed' }],
  ],
  'gate.drift': ['person', (it) => [{ conversationId: it.conversation }]],
  'gate.markFalseAlarm': ['person', () => [{ auditId: 'any', finding: 0 }]],
  'gate.falseAlarms': ['person', () => [{}]],
  'gate.undoFalseAlarm': ['person', () => [{ id: 'any' }]],
  'audit.list': ['person', (it) => [{}, { agent: it.agent }, { conversationId: it.conversation }]],
  'audit.read': ['person', () => [{ id: 'any' }]],
  'audit.verify': ['person', () => [{}]],
}

export const events = { 'gate.changed': 'own', 'audit.changed': 'own' }
