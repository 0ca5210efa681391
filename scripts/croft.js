#!/usr/bin/env node
import { launch, runCommandLine } from './launcher/launch.js'
import { agentsOwnCroft } from './launcher/nodes.js'
import { buildIfMissing, installIfNeeded } from './launcher/prepare.js'

await launch(async (args) => {
  // Inside the wall the checkout is read-only, and a Croft is running from it already.
  if (!agentsOwnCroft()) {
    await buildIfMissing()
    await installIfNeeded({ development: false })
  }
  await runCommandLine(args)
})
