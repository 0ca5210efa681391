import { createHash, createPublicKey, type KeyObject, sign, verify } from 'node:crypto'

// Signatures use OpenSSH's SSHSIG format, so `git verify-commit` can check them without Croft.

export interface Signer {
  /** Returns an armoured signature. */
  sign(content: Uint8Array): string
  /** For making the same signer in a worker. */
  privateKey: KeyObject
}

const magic = Buffer.from('SSHSIG')
const version = Buffer.from([0, 0, 0, 1])
const algorithm = 'ssh-ed25519'
const scope = fields('git', '', 'sha512')
const signatureBytes = 64

/** A public key as OpenSSH writes it: "ssh-ed25519 AAAA…". */
export function publicKeyOf(privateKey: KeyObject): string {
  const { x = '' } = createPublicKey(privateKey).export({ format: 'jwk' })
  return `${algorithm} ${fields(algorithm, Buffer.from(x, 'base64url')).toString('base64')}`
}

/** A fingerprint short enough to compare by eye. */
export function badgeOf(publicKey: string): string {
  const digest = createHash('sha256').update(wireForm(publicKey)).digest('hex')
  return `${digest.slice(0, 4)}-${digest.slice(4, 8)}-${digest.slice(8, 12)}`
}

export function createSigner(privateKey: KeyObject): Signer {
  const publicKey = publicKeyOf(privateKey)
  return {
    privateKey,
    sign: (content) => armour(publicKey, sign(null, signedForm(content), privateKey)),
  }
}

export function isSignedBy(publicKey: string, content: Uint8Array, armoured: string): boolean {
  const blob = Buffer.from(armoured.replace(/-----[A-Z ]+-----/g, ''), 'base64')
  const signature = blob.subarray(-signatureBytes)
  if (armour(publicKey, signature) !== armoured) return false

  const x = wireForm(publicKey).subarray(-32).toString('base64url')
  const key = createPublicKey({ key: { kty: 'OKP', crv: 'Ed25519', x }, format: 'jwk' })
  return verify(null, signedForm(content), key, signature)
}

/** The key that a signature says it was made with. Only `isSignedBy` shows that it was. */
export function claimedKeyOf(armoured: string): string | undefined {
  const blob = Buffer.from(armoured.replace(/-----[A-Z ]+-----/g, ''), 'base64')
  const start = magic.length + version.length + 4
  const form = fields(algorithm, Buffer.alloc(32))
  const key = blob.subarray(start, start + form.length)
  const isEd25519 = key.subarray(0, -32).equals(form.subarray(0, -32))
  return isEd25519 ? `${algorithm} ${key.toString('base64')}` : undefined
}

function signedForm(content: Uint8Array): Buffer {
  return Buffer.concat([magic, scope, fields(createHash('sha512').update(content).digest())])
}

function armour(publicKey: string, signature: Buffer): string {
  const parts = [magic, version, fields(wireForm(publicKey)), scope]
  const text = Buffer.concat([...parts, fields(fields(algorithm, signature))]).toString('base64')
  const lines = text.replace(/.{70}(?=.)/g, '$&\n')
  return `-----BEGIN SSH SIGNATURE-----\n${lines}\n-----END SSH SIGNATURE-----`
}

function wireForm(publicKey: string): Buffer {
  return Buffer.from(publicKey.slice(algorithm.length + 1), 'base64')
}

/** SSH's encoding: each value follows its 32-bit length. */
function fields(...values: (string | Buffer)[]): Buffer {
  return Buffer.concat(
    values.flatMap((value) => {
      const bytes = Buffer.from(value)
      const length = Buffer.alloc(4)
      length.writeUInt32BE(bytes.length)
      return [length, bytes]
    }),
  )
}
