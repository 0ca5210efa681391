import { constants } from 'node:os'

interface Numbers {
  /** The AUDIT_ARCH value by which the kernel names the calling convention. */
  convention: number
  ioctl: number
  socket: number
  /** add_key, request_key and keyctl. */
  keyring: number[]
}

const numbersOf: Partial<Record<NodeJS.Architecture, Numbers>> = {
  x64: { convention: 0xc000003e, ioctl: 16, socket: 41, keyring: [248, 249, 250] },
  arm64: { convention: 0xc00000b7, ioctl: 29, socket: 198, keyring: [217, 218, 219] },
}

const [TIOCSTI, TIOCLINUX, AF_VSOCK, ioUringSetup] = [0x5412, 0x541c, 40, 425]
/** On x64, calls from here up belong to the x32 convention. */
const firstForeignCall = 0x40000000

/** Offsets into the kernel's seccomp_data. It reads only the low half of these arguments. */
const field = { call: 0, convention: 4, firstArgument: 16, secondArgument: 24 }

type Instruction = [code: number, skipIfTrue: number, skipIfFalse: number, operand: number]

const load = (offset: number): Instruction => [0x20, 0, 0, offset]
const allow: Instruction = [0x06, 0, 0, 0x7fff0000]
const refuse: Instruction = [0x06, 0, 0, 0x00050000 + constants.errno.EPERM]

const ifEqual = (value: number, then: Instruction[]): Instruction[] => [
  [0x15, 0, then.length, value],
  ...then,
]
const ifAtLeast = (value: number, then: Instruction): Instruction[] => [[0x35, 0, 1, value], then]
const refuseEach = (values: number[]) => values.flatMap((value) => ifEqual(value, [refuse]))

/**
 * A seccomp program that closes the ways out which no namespace covers: typing into a shared
 * terminal, the kernel's keyring, and sockets to a virtual machine's host, which io_uring could
 * open too. Undefined on a processor whose numbers are not known here.
 */
export function systemCallFilter(architecture = process.arch): Buffer | undefined {
  const numbers = numbersOf[architecture]
  if (!numbers) return undefined

  const program = [
    load(field.convention),
    ...ifEqual(numbers.convention, [
      load(field.call),
      ...ifAtLeast(firstForeignCall, refuse),
      ...refuseEach([...numbers.keyring, ioUringSetup]),
      ...ifEqual(numbers.ioctl, [
        load(field.secondArgument),
        ...refuseEach([TIOCSTI, TIOCLINUX]),
        allow,
      ]),
      ...ifEqual(numbers.socket, [load(field.firstArgument), ...refuseEach([AF_VSOCK]), allow]),
      allow,
    ]),
    refuse,
  ]
  return Buffer.concat(program.map(encode))
}

function encode([code, skipIfTrue, skipIfFalse, operand]: Instruction): Buffer {
  const bytes = Buffer.alloc(8)
  bytes.writeUInt16LE(code, 0)
  bytes.writeUInt8(skipIfTrue, 2)
  bytes.writeUInt8(skipIfFalse, 3)
  bytes.writeUInt32LE(operand, 4)
  return bytes
}
