#!/usr/bin/env node
import { existsSync } from 'node:fs'
import { launch, runCommandLine } from './launcher/launch.js'
import { buildIfMissing, installIfNeeded } from './launcher/prepare.js'

// Inside the wall the checkout is read-only, and a Croft is running from it already.
const isForAnAgent = existsSync('/run/croft-wall') || Boolean(process.env.CROFT_SOCKET)

await launch(async (args) => {
  if (!isForAnAgent) {
    await buildIfMissing()
    await installIfNeeded({ development: false })
  }
  await runCommandLine(args)
})
