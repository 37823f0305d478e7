import { execFileSync } from 'node:child_process'
import { existsSync, readdirSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'

export const root = fileURLToPath(new URL('..', import.meta.url))

/** The file of this name in each adapter that has one. */
export const inAdapters = (name) =>
  readdirSync(path.join(root, 'adapters'))
    .map((adapter) => path.join(root, 'adapters', adapter, name))
    .filter((file) => existsSync(file))

/** The library's entries, by subpath. */
export const entryPoints = () =>
  Object.entries(JSON.parse(readFileSync(path.join(root, 'package.json'), 'utf8')).exports).filter(
    ([, entry]) => entry.types,
  )

export const compiler = path.join(root, 'node_modules/typescript/bin/tsc')

export const tsc = (...args) =>
  execFileSync(process.execPath, [compiler, ...args], { cwd: root, stdio: 'inherit' })
