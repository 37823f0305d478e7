import { mkdirSync, readFileSync, writeFileSync } from 'node:fs'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { bundle } from '../../scripts/bundle.js'

const here = fileURLToPath(new URL('.', import.meta.url))
const marketplace = path.join(here, 'dist/marketplace')
const { version, description } = JSON.parse(readFileSync(path.join(here, 'package.json'), 'utf8'))
const name = 'turnkeeper'

const manifests = {
  '.claude-plugin/marketplace.json': {
    name,
    description,
    owner: { name },
    plugins: [{ name, source: `./${name}` }],
  },
  [`${name}/.claude-plugin/plugin.json`]: {
    name,
    version,
    description,
    author: { name },
    types: './state.d.ts',
  },
  [`${name}/hooks/hooks.json`]: { modules: ['./register.js'] },
}
for (const [file, json] of Object.entries(manifests)) {
  mkdirSync(path.dirname(path.join(marketplace, file)), { recursive: true })
  writeFileSync(path.join(marketplace, file), `${JSON.stringify(json, null, 2)}\n`)
}

// `claude plugin validate` refuses a mod that keeps state without declaring it.
writeFileSync(
  path.join(marketplace, name, 'state.d.ts'),
  `declare module 'claude-code' {
  interface PluginState { turnkeeper: { saved: object | null; carried: object | null } }
}
`,
)

// Claude Code finds the mod's hooks and calls by reading its source, so that is not minified.
await bundle({
  entryPoints: [path.join(here, 'mod/register.ts')],
  outfile: path.join(marketplace, name, 'hooks/register.js'),
  platform: 'neutral',
  minify: false,
})

await bundle({
  entryPoints: [path.join(here, 'helper/main.ts')],
  outfile: path.join(marketplace, name, 'helper.cjs'),
  format: 'cjs',
})
