import type { Option } from 'commander'
import { CroftError } from '../../contract/index.ts'
import { option } from './define.ts'
import { type Questions, withAnswers } from './questions.ts'

// A passphrase is never an argument, which every process on the machine could read.

export interface PassphraseWish {
  encrypt?: boolean
}

export function passphraseOptions(): Option[] {
  return [
    option('--encrypt', 'with a passphrase that is typed, on stdin, or in CROFT_BACKUP_PASSPHRASE'),
  ]
}

export async function askPassphrase(): Promise<string> {
  return (
    process.env.CROFT_BACKUP_PASSPHRASE ||
    withAnswers((questions) => ask(questions, 'Passphrase: '))
  )
}

export async function newPassphrase({ encrypt }: PassphraseWish): Promise<string | undefined> {
  const given = process.env.CROFT_BACKUP_PASSPHRASE
  if (given || !encrypt) return given || undefined

  return withAnswers(async (questions) => {
    const passphrase = await ask(questions, 'Passphrase: ')
    if (!questions.isTyped || passphrase === (await ask(questions, 'Once more: ')))
      return passphrase
    throw new CroftError('invalid_input', 'The two passphrases differ, so nothing was done.')
  })
}

function ask(questions: Questions, prompt: string): Promise<string> {
  return questions.askSecret(prompt).catch((cause: unknown) => {
    throw new CroftError('wrong_passphrase', 'A passphrase is needed, and none was given.', {
      remedy: 'Type it when asked, give it as a line on stdin, or set CROFT_BACKUP_PASSPHRASE.',
      cause,
    })
  })
}
