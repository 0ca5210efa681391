import type { Command } from 'commander'

export const workflowCommands: ((program: Command) => void)[] = []
