/** In every prompt that offers the claims tool, so each word is paid for on each request. */
export const claimsRules = `Claims: work is done when the evidence says so, not when you do.
- Claim what each workflow or step that you build must do. Every claim needs a check that could fail.
- You are not done while a claim of your work is unknown, stale or refuted. Mend the work and run or verify it again, or say plainly what is unproven. Never weaken a claim to pass.
- If a run goes on in the background, end your turn, and act on Croft's notice when it comes.
- A check that cannot run proves nothing: mend the check.
- A to-do is a question for a person. Unless you saw the answer with a tool, relay it and stop.`

export const exampleWorkflow = `name: greet
description: Says hello
steps:
  - id: say
    type: exec
    config: { command: [printf, "hello %s", "{{ input.who }}"] }`

export const exampleClaims = `[{"text": "It says hello", "checks": [{"type": "exec", "config": {"command": ["grep", "-q", "hello"], "stdin": "{{ subject.output.stdout }}"}}]}]`

export const languageGuide = `A workflow is YAML. Publish it as "source", then run it by name with an "input".

${exampleWorkflow}

Steps run one at a time, in order, and the output is the last step's. A step may also have depends (a list of ids), when (a condition), retry (a number, or {attempts, delayMs}) and onError (steps, which see error.message).

Types, with their config and output:
- exec {command: [program, argument…], stdin?, env?, cwd?, project?, timeoutSeconds?, allowFailure?} → {stdout, stderr, exitCode}. There is no shell: give a script its values as arguments, or in env or stdin. It starts in a scratch folder, or in the named project.
- http {url, method?, headers?, body?, timeoutSeconds?, allowFailure?} → {status, headers, body, json?}
- llm {prompt, system?, model?, json?} → {text, object?}
- agent {prompt, agent?, tools?} → {text, object?}
- log {message}, and wait {seconds}
- if {condition, then: [steps], else?: [steps]}
- foreach {items, steps} sees item and index, and outputs a list
- loop {steps, until, max} sees index and previous, and fails at its max
- subflow {workflow, input?, version?}
- The name of a custom step. publish_step takes a JavaScript module whose default export is (config) => output, or a #! script that reads its config as JSON on stdin and prints its output. run_step tries any one step by itself.

Templates, always in quotes: "{{ input.who }}", "{{ say.stdout }}" for an earlier step's output, "{{ list[0] }}", "{{ list.length }}", and "{{ run.artifacts }}" for a folder whose files are kept. They take comparisons, && || ! and ??. A lone template keeps its value's type, and an undefined name fails the step.

A person may have to allow a new version before it first runs. A version cannot replace one that a person wrote: choose another name.`

export const claimsGuide = `Publish claims with the work, as "claims", or add them later with the claims tool:
${exampleClaims}

A check is a step, whose templates see subject: {input, output, error, state, artifacts} of each run. A project's check runs in its folder. A command's exit status 0 supports and any other refutes; or a check outputs {supports, content}. A check with only a description is a to-do for a person.
A check may have policy (always, on_change, sample with sampleRate, or manual, which only verify runs), and runWhen: "publish" to see subject.yaml or subject.source instead of a run.
Status comes from the evidence on the active version: refuted, supported, stale (only older versions have any) or unknown. Any change to the work makes support stale until it is run or verified again.`
