import type { Output } from '../../../contract/index.ts'

/** Each example is a config, as it is written in YAML. */
export const builtInSteps: Output<'steps.list'>['builtIn'] = [
  {
    name: 'exec',
    description: 'Runs a program, with no shell. Outputs stdout, stderr and exitCode.',
    example: '{ command: [printf, "%s", "hello {{ input.who }}"] }',
  },
  {
    name: 'http',
    description: 'Makes a request. Outputs status, headers, body and json.',
    example: '{ url: "https://example.com/", method: GET }',
  },
  {
    name: 'llm',
    description: 'Asks a model once. Outputs text, and object with json: true.',
    example: '{ prompt: "Sum up in one line: {{ input.text }}" }',
  },
  {
    name: 'agent',
    description: 'Gives an agent a task, with the tools listed. Outputs text and conversationId.',
    example: '{ prompt: "Find the notes on {{ input.topic }}", tools: [Read, Grep] }',
  },
  {
    name: 'log',
    description: "Writes a message into the run's log. Outputs message.",
    example: '{ message: "Starting on {{ input.name }}" }',
  },
  { name: 'wait', description: 'Waits for some seconds, or ms.', example: '{ seconds: 5 }' },
  {
    name: 'if',
    description: 'Runs the steps under then, or those under else.',
    example:
      '{ condition: "{{ input.count > 3 }}", then: [{ id: many, type: log, config: { message: Many } }] }',
  },
  {
    name: 'loop',
    description:
      'Repeats its steps until a condition holds. Fails at max. Sees index and previous.',
    example:
      '{ until: "{{ index >= 2 }}", max: 5, steps: [{ id: pause, type: wait, config: { seconds: 1 } }] }',
  },
  {
    name: 'foreach',
    description: 'Runs its steps for each item, and outputs the list. Sees item and index.',
    example:
      '{ items: "{{ input.names }}", steps: [{ id: say, type: log, config: { message: "{{ item }}" } }] }',
  },
  {
    name: 'subflow',
    description: 'Runs another workflow, and outputs what that does.',
    example: '{ workflow: greet, input: { who: "{{ input.who }}" } }',
  },
]
