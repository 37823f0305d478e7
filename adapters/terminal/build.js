import { rmSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'
import { saveBytecode } from './bytecode.js'

const here = fileURLToPath(new URL('.', import.meta.url))

/** What main.ts loads on demand. Each is a bundle of its own, which no other has to parse. */
const COMMANDS = 'brief cancel explain notify recap resume run setup status'.split(' ')
const PARTS = [...COMMANDS.map((name) => `${name}/command`), 'complaint']

/** Bytecode is three times the size of its source, so only the slowest to start get it. */
const SLOWEST = ['brief', 'recap', 'run', 'status']

const onDemand = {
  name: 'on-demand',
  setup: (build) => {
    build.onResolve({ filter: /\.ts$/ }, ({ kind, path }) =>
      kind === 'dynamic-import'
        ? { path: path.replace(/ts$/, 'cjs'), namespace: 'part' }
        : undefined,
    )
    build.onLoad({ filter: /./, namespace: 'part' }, ({ path }) => ({
      contents: `module.exports = require('./bytecode.js').requireBundle(__dirname + '/${path}', require)`,
      resolveDir: here,
    }))
  },
}

rmSync(`${here}dist`, { recursive: true, force: true })
await bundle({
  absWorkingDir: here,
  entryPoints: { turnkeeper: 'bin.ts', ...Object.fromEntries(PARTS.map((p) => [p, `${p}.ts`])) },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // Node starts a CommonJS file sooner than a module, and `import()` would start its module loader.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  plugins: [onDemand],
})
for (const name of SLOWEST) saveBytecode(`${here}dist/${name}/command.cjs`)
