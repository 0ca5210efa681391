export const leafLimits = {
  /** Of a command's two streams together, of an HTTP answer, and of a custom step's output. */
  outputBytes: 8 * 1024 * 1024,
  commandSeconds: 600,
  requestSeconds: 60,
  /** The most that `timeoutSeconds` or a wait may be. */
  longestSeconds: 24 * 60 * 60,
  redirects: 10,
}
