// npm runs this before it packs Croft: for `npm pack`, and in its own clone for an install from git.
import { existsSync, lstatSync, mkdirSync, realpathSync, unlinkSync } from 'node:fs'
import { join } from 'node:path'
import { launch } from './launcher/launch.js'
import { buildIfChanged } from './launcher/prepare.js'
import { projectRoot } from './launcher/project.js'

/**
 * To prepare a git clone npm runs `npm install` in it, which inherits `--global`. That puts a link
 * to the clone where Croft is about to be unpacked, and the clone is deleted afterwards.
 *
 * It would also sweep away dependencies that are being unpacked there meanwhile. That is why
 * package.json bundles one: npm unpacks a package that has a bundle before anything else. Any would
 * do, and this one is in the build too, so a tarball that lacks it still runs.
 */
function undoLinkToClone() {
  const { _PACOTE_NO_PREPARE_: clones, npm_config_global_prefix: prefix } = process.env
  if (!clones || !prefix) return

  const place = join(prefix, process.platform === 'win32' ? '' : 'lib', 'node_modules/croft')
  if (!lstatSync(place, { throwIfNoEntry: false })?.isSymbolicLink()) return
  if (!existsSync(place) || realpathSync(place) !== realpathSync(projectRoot)) return

  unlinkSync(place)
  mkdirSync(place)
}

undoLinkToClone()
await launch(buildIfChanged)
