import { createProgram } from '../../main/hosts/cli/program.ts'

/** Each command that can be run, under its whole name, such as "notes read". */
export function everyCommand(parent = createProgram(), prefix = '') {
  const listed = parent.createHelp().visibleCommands(parent)
  return parent.commands.flatMap((command) => {
    const name = prefix + command.name()
    if (command.commands.length > 0) return everyCommand(command, `${name} `)
    return { name, command, isListed: listed.includes(command) }
  })
}

export function usageOf(argument) {
  const name = argument.name().toUpperCase() + (argument.variadic ? '…' : '')
  return argument.required ? name : `[${name}]`
}
