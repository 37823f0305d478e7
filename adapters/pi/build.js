import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

// pi loads the first at every start, so it shares no code with the second and imports it late.
await bundle({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: { turnkeeper: 'entry/index.ts', keeper: 'keeper.ts' },
  plugins: [
    {
      name: 'late-keeper',
      setup: (build) =>
        build.onResolve({ filter: /^\.\.\/keeper\.ts$/ }, () => ({
          path: './keeper.js',
          external: true,
        })),
    },
  ],
  outdir: 'dist',
})
