import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

await bundle({
  absWorkingDir: fileURLToPath(new URL('.', import.meta.url)),
  entryPoints: ['bin.ts'],
  outfile: 'dist/turnkeeper.cjs',
  // Node starts a CommonJS file sooner than a module.
  format: 'cjs',
})
