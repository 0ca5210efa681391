const mebibyte = 1024 * 1024

/** The sizes past which Croft refuses. Callers may rely on them. */
export const limits = {
  noteBytes: 5 * mebibyte,
  notePathBytes: 1024,
  notePathDepth: 32,
  frontmatterCharacters: 64 * 1024,
  messageCharacters: 1_000_000,
  imageBytes: 5 * mebibyte,
  imagesPerMessage: 4,
  /** Room for the largest note, even when JSON escapes every one of its characters. */
  requestBytes: 32 * mebibyte,
  nameCharacters: 60,
  /** What one fetch takes from a remote, packed, and the largest file in it. */
  syncBytes: 256 * mebibyte,
  syncObjectBytes: 32 * mebibyte,
} as const
