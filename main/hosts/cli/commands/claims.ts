import type { Command } from 'commander'

export const claimCommands: ((program: Command) => void)[] = []
