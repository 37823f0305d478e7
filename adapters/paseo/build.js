import { cpSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

const here = (path) => fileURLToPath(new URL(path, import.meta.url))

const side = (name, options) =>
  bundle({
    entryPoints: [here(`${name}/index.ts`)],
    outfile: here(`plugin/${name}/dist/bundle.js`),
    external: ['@getpaseo/*', 'zod', 'react', 'react-native'],
    ...options,
  })

await side('server')
await side('client', { platform: 'neutral', target: 'es2020', jsx: 'automatic' })

// Paseo runs a manifest's `build` after an npm install too, where there is nothing to build from.
const manifest = JSON.parse(readFileSync(here('plugin/paseo-plugin.json'), 'utf8'))
delete manifest.build
rmSync(here('dist'), { recursive: true, force: true })
cpSync(here('plugin'), here('dist'), { recursive: true })
writeFileSync(here('dist/paseo-plugin.json'), JSON.stringify(manifest, null, 2))
