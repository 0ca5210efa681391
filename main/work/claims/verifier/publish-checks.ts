import { newId } from '../../../base/ids.ts'
import type { CheckOutcome, Subject, Version } from '../../../contract/index.ts'
import type { ActiveCheck, Observation } from '../book/book.ts'
import type { VerifierNeeds } from './needs.ts'

/** The checks that look at a version's text, and at no run. */
export interface PublishChecks {
  afterPublish(personId: string, subject: Subject, version: Version, text: string): Promise<void>
  /** Runs those that have not seen the active version, as one that was added after the publish. */
  catchUp(personId: string, subject: Subject): Promise<void>
}

export function createPublishChecks(
  { book, library, clock }: VerifierNeeds,
  examine: (check: ActiveCheck, observation: Observation) => Promise<CheckOutcome>,
): PublishChecks {
  let publishes = 0

  const checksOn = (personId: string, subject: Subject) =>
    book.checksOn(personId, subject).filter(({ runWhen }) => runWhen === 'publish')

  /** Each publish is an occasion of its own, so a version that comes back is the newest again. */
  function observe(
    personId: string,
    subject: Subject,
    version: Version,
    text: string,
  ): Observation {
    return {
      personId,
      subject,
      version,
      occasion: `publish:${newId()}`,
      runId: null,
      path: '',
      at: clock.now().getTime(),
      order: ++publishes,
      seen: { name: subject.name, [subject.kind === 'workflow' ? 'yaml' : 'source']: text },
      replayed: false,
    }
  }

  function observeActive(personId: string, subject: Subject): Observation | undefined {
    const catalogue = library.of(personId)
    const workflow = subject.kind === 'workflow' ? catalogue.workflow(subject.name) : undefined
    if (workflow) return observe(personId, subject, workflow.version, workflow.yaml)

    const step = subject.kind === 'step' ? catalogue.customStep(subject.name) : undefined
    return step && observe(personId, subject, step.version, step.source)
  }

  return {
    async afterPublish(personId, subject, version, text) {
      const observation = observe(personId, subject, version, text)
      for (const check of checksOn(personId, subject)) await examine(check, observation)
    },

    async catchUp(personId, subject) {
      const observation = observeActive(personId, subject)
      if (!observation) return

      for (const check of checksOn(personId, subject)) {
        const seen = book.newestOf(check, observation)?.version
        if (seen?.hash !== observation.version.hash) await examine(check, observation)
      }
    },
  }
}
