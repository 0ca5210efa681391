const none = () => [{}]
const one = (it) => [{ id: it.schedule }]
const lines = (it) => ({ id: it.note, revision: it.revision, firstLine: 1, lastLine: 1 })

export const methods = {
  'schedules.create': [
    'person',
    (it) => [{ agent: it.agent, name: 'Look', prompt: 'Look.', everySeconds: 60 }],
  ],
  'schedules.preview': ['person', () => [{ cron: '0 9 * * *' }]],
  'schedules.list': ['person', none],
  'schedules.update': ['person', (it) => [{ id: it.schedule, isOn: false }]],
  'schedules.run': ['person', one],
  'schedules.runs': ['person', one],
  'schedules.delete': ['person', one],
  'schedules.refuse': ['person', () => [{ from: 'Dot' }]],
  'todos.list': ['person', (it) => [{}, { agent: it.agent }]],
  'todos.add': ['person', (it) => [{ agent: it.agent, title: 'Sweep' }]],
  'todos.update': ['person', (it) => [{ id: it.todoItem, isDone: true }]],
  'today.visit': ['person', none],
  'today.learned': ['person', none],
  'today.correct': ['person', (it) => [{ ...lines(it), text: 'Otherwise.' }]],
  'today.forget': ['person', (it) => [lines(it)]],
}

export const events = { 'schedules.changed': 'own' }
