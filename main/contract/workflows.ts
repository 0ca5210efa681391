import { z } from 'zod'
import { claimsBlock } from './claims.ts'
import { type Method, nothing, timestamp } from './method.ts'
import { authorship, json, subjectName } from './subjects.ts'

const name = subjectName

/** A step as it is drawn. */
const outlinedStep = z.object({
  id: z.string(),
  type: z.string(),
  /** One line, such as its command. */
  summary: z.string(),
  /** The steps beside it that come before it. */
  depends: z.array(z.string()),
  when: z.string().optional(),
  /** The workflow that a subflow names, unless a template decides it. */
  workflow: z.string().optional(),
  line: z.int(),
  /** The lists of steps inside it, such as "then" and "else", "steps" or "onError". */
  get branches() {
    return z.array(z.object({ label: z.string(), steps: z.array(outlinedStep) }))
  },
})
export type OutlinedStep = z.infer<typeof outlinedStep>

const publishedVersion = z.object({
  version: z.int(),
  hash: z.string(),
  author: authorship,
  at: timestamp,
})
export type PublishedVersion = z.infer<typeof publishedVersion>

/** A workflow or a custom step, at its active version. */
const listed = publishedVersion.extend({
  name: z.string(),
  description: z.string(),
  /** A grader that no agent may read, replace or reach. */
  sealed: z.boolean(),
})
export type Listed = z.infer<typeof listed>

const published = z.object({
  name: z.string(),
  version: z.int(),
  hash: z.string(),
  /** False where the same content brought its old version back. */
  isNew: z.boolean(),
  /** Absent while claims are switched off. */
  claims: z.object({ count: z.int(), added: z.int(), existing: z.int() }).optional(),
  warnings: z.array(z.string()),
})
export type Published = z.infer<typeof published>

const history = { activeVersion: z.int(), versions: z.array(publishedVersion) }
const atVersion = z.object({ name, version: z.int().min(1).optional() })

export const workflowMethods = {
  'workflows.publish': {
    summary: 'Makes this YAML the active version of its workflow. Any fault changes nothing.',
    access: 'agent',
    input: z.object({ yaml: z.string(), claims: claimsBlock.optional() }),
    output: published,
  },
  'workflows.preview': {
    summary: 'What publishing this YAML would find wrong, or else its outline. Changes nothing.',
    access: 'agent',
    input: z.object({ yaml: z.string() }),
    output: z.object({
      problems: z.array(z.object({ line: z.int().nullable(), message: z.string() })),
      name: z.string().nullable(),
      steps: z.array(outlinedStep).nullable(),
    }),
  },
  'workflows.list': {
    summary: 'Your workflows, by name.',
    access: 'agent',
    input: nothing,
    output: z.object({ workflows: z.array(listed) }),
  },
  'workflows.read': {
    summary: 'A workflow at its active version or another, with all its versions, newest first.',
    access: 'agent',
    input: atVersion,
    output: listed.extend({
      ...history,
      yaml: z.string(),
      steps: z.array(outlinedStep),
      /** The fields of `input` that its templates read. */
      inputs: z.array(z.string()),
    }),
  },
  'workflows.activate': {
    summary: 'Makes an earlier version the active one again.',
    access: 'person',
    input: z.object({ name, version: z.int().min(1) }),
    output: nothing,
  },
  'workflows.seal': {
    summary: 'Seals a workflow as a grader, out of every agent’s reach, or unseals it.',
    access: 'person',
    input: z.object({ name, sealed: z.boolean() }),
    output: nothing,
  },
  'workflows.retire': {
    summary: 'Puts a workflow away. Its versions and runs are kept, and publishing brings it back.',
    access: 'person',
    input: z.object({ name }),
    output: nothing,
  },
  'workflows.examples': {
    summary: 'The example workflows that come with Croft.',
    access: 'agent',
    input: nothing,
    output: z.object({
      examples: z.array(z.object({ name: z.string(), description: z.string(), yaml: z.string() })),
    }),
  },
  'steps.publish': {
    summary: 'Makes this source the active version of a custom step.',
    access: 'agent',
    input: z.object({
      name,
      source: z.string(),
      description: z.string().max(1000).optional(),
      /** A JSON Schema for its `config`. */
      configSchema: z.record(z.string(), json).optional(),
      claims: claimsBlock.optional(),
    }),
    output: published,
  },
  'steps.list': {
    summary: 'Your custom steps, and the built-in ones.',
    access: 'agent',
    input: nothing,
    output: z.object({
      steps: z.array(listed),
      builtIn: z.array(
        z.object({ name: z.string(), description: z.string(), example: z.string() }),
      ),
    }),
  },
  'steps.read': {
    summary: 'A custom step at its active version or another, with all its versions, newest first.',
    access: 'agent',
    input: atVersion,
    output: listed.extend({
      ...history,
      source: z.string(),
      configSchema: z.record(z.string(), json).nullable(),
    }),
  },
  'steps.activate': {
    summary: 'Makes an earlier version the active one again.',
    access: 'person',
    input: z.object({ name, version: z.int().min(1) }),
    output: nothing,
  },
  'steps.seal': {
    summary: 'Seals a custom step as a grader, out of every agent’s reach, or unseals it.',
    access: 'person',
    input: z.object({ name, sealed: z.boolean() }),
    output: nothing,
  },
  'steps.retire': {
    summary: 'Puts a custom step away. Its versions and runs are kept.',
    access: 'person',
    input: z.object({ name }),
    output: nothing,
  },
} as const satisfies Record<string, Method>
