import type { AgentCaller } from '../../../base/caller.ts'
import { isWithin } from '../../../base/home/index.ts'
import { excerpt, fold, plural } from '../../../base/text.ts'
import { actTitles, type BodyAct, CroftError, isAdult } from '../../../contract/index.ts'
import { type Plan, wordless } from '../../../guards/pipeline/index.ts'
import type { Drive } from '../machine/machine.ts'
import type { SensoriumNeeds } from '../needs.ts'
import type { SensoriumParts } from '../parts.ts'
import { policyOn } from '../settings.ts'

export interface ActArguments {
  text?: string
  minutes?: number
  drive?: string
}

/** An act as it would be done. `run` gives what the agent is told. */
interface Deed {
  summary: string
  target?: string
  run(): Promise<string>
}

const [usualMinutes, mostMinutes] = [30, 480]

export async function planAct(
  needs: SensoriumNeeds,
  parts: SensoriumParts,
  { act, given, caller }: { act: BodyAct; given: ActArguments; caller: AgentCaller },
): Promise<Omit<Plan, 'admittedBy'>> {
  const policy = policyOn(needs.store, act)
  if (policy === 'never') {
    throw new CroftError(
      'denied',
      `The owner's policy never lets an agent do that: ${actTitles[act]}.`,
      {
        remedy: 'The owner can change it under Sensorium, in Rules.',
      },
    )
  }
  const cannot = act === 'notify' ? undefined : needs.machine.hands.cannot(act)
  if (cannot) throw new CroftError('unsupported', `${actTitles[act]}: not possible here. ${cannot}`)

  const deed = await deedOf(needs, parts, act, given, caller)
  const isAllowed = policy === 'allow' && (act === 'notify' || isAdult(caller.person.role))
  return {
    summary: deed.summary,
    effects: [{ kind: 'machine', act, target: deed.target, isAllowed }],
    governed:
      act === 'notify' ? { kind: 'tool', words: given.text ?? '', mendable: ['text'] } : wordless,
    async run() {
      const text = await deed.run()
      const at = needs.clock.now().getTime()
      parts.chronology.add(caller.person.id, {
        kind: 'act',
        at,
        text: `${actTitles[act]}.`,
        agent: caller.agent.name,
      })
      return { text }
    },
  }
}

async function deedOf(
  { machine: { hands }, home }: SensoriumNeeds,
  { notices }: SensoriumParts,
  act: BodyAct,
  { text = '', minutes = usualMinutes, drive = '' }: ActArguments,
  { person, agent }: AgentCaller,
): Promise<Deed> {
  const doing = (summary: string, job: () => Promise<void>, told: string): Deed => ({
    summary,
    run: () => job().then(() => told),
  })

  switch (act) {
    case 'notify':
      if (text.trim() === '') throw new CroftError('invalid_input', 'notify needs a text.')
      return {
        summary: `Tell ${person.name}: ${excerpt(text, 200)}`,
        run: () =>
          Promise.resolve(
            notices.post(person.id, { from: agent.name, text }) === 'shown'
              ? `It is among ${person.name}'s notices. That does not tell whether they have seen it.`
              : `${person.name} does not seem to be there. It waits until they are back.`,
          ),
      }
    case 'keep_awake': {
      if (minutes > mostMinutes)
        throw new CroftError(
          'invalid_input',
          `The computer is kept awake for ${mostMinutes} minutes at most.`,
        )
      const span = plural(minutes, 'minute')
      return minutes === 0
        ? doing('Let the computer sleep again', () => hands.keepAwake(0), 'It may sleep again.')
        : doing(
            `Keep the computer awake for ${span}`,
            () => hands.keepAwake(minutes),
            `It stays awake for ${span}, while Croft runs.`,
          )
    }
    case 'screen_off':
      return doing(
        actTitles[act],
        () => hands.screenOff(),
        'The system took the order to turn off the screen.',
      )
    case 'suspend':
      return doing(actTitles[act], () => hands.suspend(), 'The system took the order to suspend.')
    case 'eject': {
      const found = driveNamed(await hands.drives(), drive)
      if (isWithin(home.root, found.mount))
        throw new CroftError('fenced', "That drive holds Croft's own home.")
      const deed = doing(
        `Eject "${found.label}"`,
        () => hands.eject(found),
        'The system has ejected it.',
      )
      return { ...deed, target: `${found.mount} (${found.device})` }
    }
  }
}

function driveNamed(drives: Drive[], name: string): Drive {
  const [found, another] = drives.filter(({ device, label, mount }) =>
    [device, label, mount].some((each) => fold(each) === fold(name)),
  )
  if (found && !another) return found

  const listed = drives.map(({ label, mount }) => `${JSON.stringify(label)} at ${mount}`)
  throw new CroftError('not_found', `No single removable drive is called "${excerpt(name, 60)}".`, {
    remedy: drives.length > 0 ? `There are: ${listed.join('; ')}.` : 'None is mounted.',
  })
}
