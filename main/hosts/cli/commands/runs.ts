import type { Command } from 'commander'

export const runCommands: ((program: Command) => void)[] = []
