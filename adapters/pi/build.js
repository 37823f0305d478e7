import { basename } from 'node:path'
import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

// pi loads the first at every start, so it shares no code with the others, which are imported late.
await bundle({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: { turnkeeper: 'entry/index.ts', main: 'main.ts', tui: 'tui.ts' },
  plugins: [
    {
      name: 'late',
      setup: (build) =>
        build.onResolve({ filter: /^\.+\/(main|tui)\.ts$/ }, ({ path, kind }) =>
          kind === 'dynamic-import'
            ? { path: `./${basename(path, '.ts')}.js`, external: true }
            : null,
        ),
    },
  ],
  outdir: 'dist',
})
