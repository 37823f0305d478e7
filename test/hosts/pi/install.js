// pi needs a newer Node than this project does, so it runs on Bun unless PI_NODE names a Node.
import { execSync } from 'node:child_process'
import { existsSync, readdirSync, statSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

const fixture = fileURLToPath(new URL('fixture', import.meta.url))
const modules = path.join(fixture, 'node_modules')

/** Installs the pinned pi, unless that is already done. */
export function setup() {
  const stamp = path.join(modules, '.package-lock.json')
  const lock = path.join(fixture, 'package-lock.json')
  if (existsSync(stamp) && statSync(stamp).mtimeMs >= statSync(lock).mtimeMs) return
  console.error('Installing pi for the tests and the demo...')
  execSync('npm ci --ignore-scripts --loglevel=error', { cwd: fixture, stdio: 'inherit' })
}

/** The program and first argument that start pi. */
export function piCommand() {
  const [build] = readdirSync(path.join(modules, '@oven')).sort()
  const bun = path.join(modules, '@oven', build, 'bin', 'bun')
  const cli = path.join(modules, '@earendil-works/pi-coding-agent/dist/bundle/cli.js')
  return [process.env.PI_NODE ?? bun, cli]
}
