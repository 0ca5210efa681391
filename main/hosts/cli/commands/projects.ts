import type { Command } from 'commander'

export const projectCommands: ((program: Command) => void)[] = []
