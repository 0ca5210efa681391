import type { Envelope } from '../../contract/index.ts'
import type { ModelFolder, Seal } from './model-folder.ts'

/** The mean of a text's tokens at length 1, or a classifier's logits. */
export type Head = 'mean' | 'classifier'

export interface SealedModel extends ModelFolder {
  seal: Seal
  window: number
}

/** One text, or two that are read together. */
export type Reading = [string] | [string, string]

export interface Jobs {
  /** Loads the native library, and gives its version. */
  probe: { order: null; result: string }
  convert: { order: { folder: ModelFolder; head: Head }; result: Seal }
  read: {
    order: { model: SealedModel; readings: Reading[]; isUrgent: boolean }
    result: Float32Array[]
  }
}

export type JobMessage = {
  [Job in keyof Jobs]: { id: number; job: Job; order: Jobs[Job]['order'] }
}[keyof Jobs]

export type ToProcess = JobMessage | { id: number; job: 'stop' }

export interface FromProcess {
  id: number
  outcome: Envelope
}
