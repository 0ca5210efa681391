import type { ParsedScript, Redirection, Statement, Word } from 'unbash'

/** See `ShellVerdict`. */
export function plainCommandsOf(script: ParsedScript): string[][] | undefined {
  const commands: string[][] = []

  function collect(node: Statement['command']): boolean {
    if (node.type === 'AndOr') return node.commands.every(collect)
    if (node.type === 'Pipeline') {
      const isBare = node.prefixes.length === 0 && !node.operators.includes('|&')
      return isBare && node.commands.every(collect)
    }
    if (node.type !== 'Command' || !node.name || !node.redirects.every(writesNoFile)) return false
    if (node.prefix.some(({ type }) => type === 'Assignment')) return false

    const words = [node.name, ...node.args]
    if (!words.every((word): word is Word => word.type === 'Word' && isLiteral(word))) return false
    commands.push(words.map(({ value }) => value))
    return true
  }

  const isPlain = script.commands.every(
    ({ command, background }) => !background && collect(command),
  )
  return isPlain && commands.length > 0 ? commands : undefined
}

function isLiteral({ parts, text }: Word): boolean {
  const isBare = (bare: string) => !/(^|[=:])~|[*?[{$`]/.test(bare.replace(/\\./gs, '_'))
  if (!parts) return isBare(text)

  return parts.every((part) => {
    if (part.type === 'DoubleQuoted') return part.parts.every(({ type }) => type === 'Literal')
    return part.type === 'SingleQuoted' || (part.type === 'Literal' && isBare(part.text))
  })
}

function writesNoFile(redirect: Redirection): boolean {
  if (redirect.type !== 'Redirect' || !redirect.target || !isLiteral(redirect.target)) return false
  if (redirect.descriptor?.type === 'FileDescriptorVariable') return false

  const { value } = redirect.target
  // Bash opens a connection for these names.
  if (redirect.operator === '<') return !/^\/dev\/(tcp|udp)\//.test(value)
  return value === '/dev/null' || (redirect.operator === '>&' && /^[12]$/.test(value))
}
