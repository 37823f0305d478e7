import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

/** What main.ts loads on demand. Each is a bundle of its own, which no other has to parse. */
const COMMANDS = 'brief cancel explain notify recap resume run setup status'.split(' ')
const PARTS = [...COMMANDS.map((name) => `${name}/command`), 'complaint']

const onDemand = {
  name: 'on-demand',
  setup: (build) =>
    build.onResolve({ filter: /\.ts$/ }, ({ kind, path }) =>
      kind === 'dynamic-import' ? { path: path.replace(/ts$/, 'cjs'), external: true } : undefined,
    ),
}

await bundle({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: { turnkeeper: 'bin.ts', ...Object.fromEntries(PARTS.map((p) => [p, `${p}.ts`])) },
  outdir: 'dist',
  outExtension: { '.js': '.cjs' },
  // Node starts a CommonJS file sooner than a module, and `import()` would start its module loader.
  format: 'cjs',
  supported: { 'dynamic-import': false },
  plugins: [onDemand],
})
