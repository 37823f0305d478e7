import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { bundle } from './bundle.js'
import { compiler, entryPoints, inAdapters, root, tsc } from './project.js'

// pi and Paseo install from git without dev packages, and need only the bundles.
if (existsSync(compiler)) {
  rmSync(path.join(root, 'dist'), { recursive: true, force: true })
  tsc()
  // Node takes several times longer over a hundred small modules and fp-ts than over a bundle.
  // Bundlers get the modules, through the `module` condition, as those shake down further.

  await bundle({
    absWorkingDir: root,
    entryPoints: entryPoints().map(([, entry]) => ({
      in: entry.module,
      out: path.basename(entry.default, '.js'),
    })),
    outdir: 'dist/bundled',
    splitting: true,
    minify: false,
  })
}

for (const script of inAdapters('build.js')) await import(pathToFileURL(script))
