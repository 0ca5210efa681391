import { plural } from '../../../base/text.ts'
import { type Diagnosis, diagnosisRules, omissionReasons } from '../../../contract/index.ts'
import type { Survey } from '../facts.ts'
import { cyclesIn } from './cycles.ts'
import {
  exposedSecrets,
  hasCode,
  missingCi,
  missingTests,
  oversizedFiles,
  syntaxErrors,
} from './upkeep.ts'

const mostOfOneRule = 100

/** `others` come from what people have decided and claimed. The rest comes from the files alone. */
export function diagnose(survey: Survey, others: Omit<Diagnosis, 'unlisted'>[]): Diagnosis {
  const all = [
    ...others.flatMap(({ findings }) => findings),
    ...exposedSecrets(survey),
    ...syntaxErrors(survey),
    ...cyclesIn(survey.modules),
    ...missingTests(survey),
    ...missingCi(survey),
    ...oversizedFiles(survey),
  ]
  const findings = Object.keys(diagnosisRules).flatMap((name) =>
    all.filter(({ rule }) => rule === name).slice(0, mostOfOneRule),
  )

  return {
    findings,
    unlisted: all.length - findings.length,
    notChecked: [...blindSpots(survey), ...others.flatMap(({ notChecked }) => notChecked)],
  }
}

function blindSpots(survey: Survey): string[] {
  const { files, modules } = survey
  const unparsed = new Set(modules.flatMap(({ code, language }) => (code ? [] : language)))
  const unread = (['too_large', 'too_complex', 'unreadable', 'over_limit'] as const).flatMap(
    (reason) => {
      const { length } = files.filter(({ omitted }) => omitted === reason)
      return length > 0 ? `${omissionReasons[reason]}: ${plural(length, 'file')}.` : []
    },
  )

  return [
    ...(hasCode(survey) ? [] : ['No source code was found.']),
    ...(unparsed.size > 0 ? [`Counted, but not parsed: ${[...unparsed].sort().join(', ')}.`] : []),
    ...unread,
  ]
}
