import { startHousehold } from './household.ts'

/** Ada's household with a child, Kim, whose agent is Pip. The clock starts on a Monday at noon. */
export async function startFamily(role = 'child') {
  const clock = { now: new Date(2030, 0, 7, 12), ticks: 0 }
  const house = await startHousehold({ now: () => new Date(clock.now.getTime() + clock.ticks++) })
  const kim = await house.addPerson('Kim', role)
  const pip = await kim.call('agents.create', { name: 'Pip' })

  return {
    ...house,
    kim,
    pip,
    setRules: (rules) => house.call('children.setRules', { name: 'Kim', ...rules }),
    setClock: (...moment) => Object.assign(clock, { now: new Date(2030, 0, ...moment), ticks: 0 }),
  }
}

/** A new conversation of any person's. */
export async function talk(person, agent) {
  const { id } = await person.call('conversations.create', { agent })
  const read = () => person.call('conversations.read', { id })

  return {
    id,
    read,
    say: (text, wait = true) => person.call('conversations.send', { id, text, wait }),
    wait: () => person.call('conversations.wait', { id }),
    blocks: async (type) =>
      (await read()).messages.flatMap(({ blocks }) => blocks).filter((each) => each.type === type),
  }
}

/** The code with which a call fails, or "ok". */
export const outcome = (calling) =>
  calling.then(
    () => 'ok',
    ({ code }) => code,
  )
