import { toCroftError } from '../../base/failures.ts'
import type { Checkup, CroftError } from '../../contract/index.ts'
import { catalogue } from './catalogue.ts'
import type { EncoderProcess } from './encoder-process.ts'
import type { LocalModels } from './local-models.ts'

/** Reads each installed model's files and starts the engine, but loads no model. */
export async function checkEncoders(local: LocalModels, probe: EncoderProcess): Promise<Checkup[]> {
  const installed = catalogue.filter(local.isInstalled)
  if (installed.length === 0) return []

  const models = installed.map(async (entry) =>
    checkup(`Model "${entry.title}"`, (await local.examine(entry)) ?? 'Its files are whole.'),
  )
  const engine = probe
    .run('probe', null)
    .then((version) => `Runs on ONNX Runtime ${version}.`, toCroftError)
    .then((finding) => checkup("The small models' engine", finding))
    .finally(probe.close)
  return Promise.all([...models, engine])
}

function checkup(subject: string, finding: string | CroftError): Checkup {
  return typeof finding === 'string'
    ? { subject, status: 'ok', detail: finding }
    : { subject, status: 'failed', detail: finding.message, remedy: finding.remedy }
}
