import { existsSync, rmSync } from 'node:fs'
import path from 'node:path'
import { pathToFileURL } from 'node:url'
import { compiler, inAdapters, root, tsc } from './project.js'

// pi and Paseo install from git without dev packages, and need only the bundles.
if (existsSync(compiler)) {
  rmSync(path.join(root, 'dist'), { recursive: true, force: true })
  tsc()
}

for (const script of inAdapters('build.js')) await import(pathToFileURL(script))
