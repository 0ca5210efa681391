const hidden = '[hidden]'

const telling = String.raw`(?:secret|token|passw(?:or)?d|passphrase|credential|(?:api|access|private|auth)[_ -]?key|_key|_pass|_pwd|_auth)`
/** A variable's name is no secret. */
const value = String.raw`(?!["'\x60]?[$%<[{])(?:"[^"\n]{1,500}"|'[^'\n]{1,500}'|\x60[^\x60\n]{1,500}\x60|[^\s"'\x60]{4,500})`

/** Each keeps its first group. Every repeat is bounded, so that no text makes one slow. */
const shapes = [
  /()-----BEGIN [A-Z ]{0,30}PRIVATE KEY[^]*?(?:-----END [A-Z ]{0,40}-----|$)/g,
  /(:\/\/)[^\s/@:]{0,200}:[^\s/@]{1,500}(?=@)/g,
  /(\b(?:Bearer|Basic) )(?=\S{0,200}[\d=])[\w.~+/=-]{8,2000}/g,
  /()\b(?:AKIA|ASIA)[A-Z\d]{16}\b/g,
  /()\b(?:gh[pousr]_|github_pat_|glpat-|[sr]k[-_]|xox[a-z]-|npm_|hf_|AIza|eyJ)(?=[\w-]{0,200}[A-Z\d])[\w.-]{16,2000}/g,
  new RegExp(String.raw`(${telling}\w{0,30}["'*\x60]{0,2} ?[=:] {0,3})${value}`, 'gi'),
  new RegExp(String.raw`(--[\w-]{0,30}${telling} )(?!-)${value}`, 'gi'),
  new RegExp(String.raw`(${telling} is )(?=\S{0,100}\d)${value}`, 'gi'),
  /()\b(?=\w{0,200}\d)(?=\w{0,200}[a-z])(?=\w{0,200}[A-Z])[A-Za-z\d]{32,2000}\b/g,
]

/** For the little of a file that is ever shown. It goes by shape, and so cannot know every secret. */
export function withoutSecrets(text: string): string {
  return shapes.reduce((left, shape) => left.replace(shape, `$1${hidden}`), text)
}
