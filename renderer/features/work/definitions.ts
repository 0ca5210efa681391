import { useQuery, type UseQueryResult } from '@tanstack/react-query'
import type { Output } from '../../../main/contract/index.ts'
import { call } from '../../client/runtime.ts'

/** Workflows and custom steps are versioned, sealed and put away alike. */
export const kinds = {
  workflow: { noun: 'workflow', methods: 'workflows' },
  step: { noun: 'custom step', methods: 'steps' },
} as const
export type Kind = keyof typeof kinds

export type Workflow = Output<'workflows.read'>
export type CustomStep = Output<'steps.read'>
export type Definition = Workflow | CustomStep

export function kindOf(definition: Definition): Kind {
  return 'yaml' in definition ? 'workflow' : 'step'
}

export function textOf(definition: Definition): string {
  return 'yaml' in definition ? definition.yaml : definition.source
}

/** At its active version, unless another is given. */
export function useDefinition(
  kind: Kind,
  name: string,
  version?: number,
): UseQueryResult<Definition> {
  const method = `${kinds[kind].methods}.read` as const
  const input = { name, version }
  return useQuery<Definition>({ queryKey: [method, input], queryFn: () => call(method, input) })
}

export const blankTexts: Record<Kind, string> = {
  workflow: `name: my-workflow
description: Says hello.
steps:
  - id: say
    type: log
    config:
      message: "Hello, {{ input.who }}"
`,
  step: `// Takes the step's config, and returns its output.
export default async function (config) {
  return { loud: config.text.toUpperCase() }
}
`,
}
