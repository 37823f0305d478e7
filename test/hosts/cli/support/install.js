import { execFileSync } from 'node:child_process'
import { existsSync, statSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const fixture = fileURLToPath(new URL('../fixture', import.meta.url))

const changedAt = (file) => (existsSync(file) ? statSync(file).mtimeMs : 0)

/** Vitest's global set-up. The CLIs weigh over a gigabyte, so a current install is kept. */
export function setup() {
  const installed = changedAt(path.join(fixture, 'node_modules/.package-lock.json'))
  if (installed >= changedAt(path.join(fixture, 'package-lock.json'))) return
  // This follows the lockfile too. `npm ci` refuses it for lacking one of OpenCode's optional
  // builds, which could not be resolved at this version.
  const args = ['install', '--no-save', '--no-audit', '--no-fund']
  execFileSync('npm', args, { cwd: fixture, stdio: 'inherit' })
}
