// LoCoMo (Maharana et al., 2024; CC BY-NC 4.0), read from a file that is not part of the project.
import { readFileSync } from 'node:fs'

export function readDialogues(path) {
  if (!path) throw new Error("Give the path of LoCoMo's JSON file.")

  return JSON.parse(readFileSync(path, 'utf8')).map(({ conversation, qa }) => {
    const sittings = Object.keys(conversation)
      .filter((key) => /^session_\d+$/.test(key))
      .map((key) => ({
        number: Number(key.slice('session_'.length)),
        date: conversation[`${key}_date_time`],
        lines: conversation[key].map(({ speaker, text }) => `${speaker}: ${text}`),
        ids: conversation[key].map((turn) => turn.dia_id),
      }))
    const questions = qa.map(({ question, evidence, category }) => {
      const ids = evidence.join(' ').match(/D\d+:\d+/g) ?? []
      const holding = sittings.filter((sitting) => ids.some((id) => sitting.ids.includes(id)))
      return { question, category, sittings: holding.map(({ number }) => number) }
    })
    return { sittings, questions: questions.filter((each) => each.sittings.length > 0) }
  })
}
