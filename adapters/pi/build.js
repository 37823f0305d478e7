import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

// pi loads the first at every start, so it shares no code with the second and imports it late.
await bundle({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: { turnkeeper: 'entry/index.ts', main: 'main.ts' },
  plugins: [
    {
      name: 'late-main',
      setup: (build) =>
        build.onResolve({ filter: /^\.\.\/main\.ts$/ }, () => ({
          path: './main.js',
          external: true,
        })),
    },
  ],
  outdir: 'dist',
})
