import { readFileSync, rmSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

const here = fileURLToPath(new URL('.', import.meta.url))
const outdir = path.join(here, 'dist')
const { version } = JSON.parse(readFileSync(path.join(here, '../../package.json'), 'utf8'))

rmSync(outdir, { recursive: true, force: true })
await bundle({
  absWorkingDir: here,
  entryPoints: ['server.ts', 'tui.ts'],
  outdir,
  // OpenCode supplies its own, but finds an import of them only if it has its spaces.
  minify: false,
  external: ['solid-js', '@opentui/solid'],
})

const exports = { './server': './server.js', './tui': './tui.js' }
const manifest = { name: 'turnkeeper-opencode', version, type: 'module', exports }
writeFileSync(path.join(outdir, 'package.json'), `${JSON.stringify(manifest, null, 2)}\n`)
