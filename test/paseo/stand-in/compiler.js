// Loads a plugin folder by Paseo's rules.
import { cpSync, existsSync, mkdtempSync, readFileSync, rmSync } from 'node:fs'
import { isBuiltin } from 'node:module'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { build } from 'esbuild'

export const BUILT = fileURLToPath(new URL('../../../adapters/paseo/plugin', import.meta.url))

const SIDES = {
  server: {
    options: { platform: 'node', target: 'node20' },
    supplies: (name) => isBuiltin(name) || /^(zod|@getpaseo\/plugin(\/server(\/.+)?)?)$/.test(name),
  },
  client: {
    options: {
      platform: 'neutral',
      target: 'es2020',
      supported: { 'async-await': false },
      mainFields: ['module', 'main'],
    },
    supplies: (name) =>
      /^(zod|react|react\/jsx-runtime|react-native|@getpaseo\/plugin(\/client(\/ui)?)?)$/.test(
        name,
      ),
  },
}

const importRules = (folder, side) => ({
  name: 'import-rules',
  setup: (build) =>
    build.onResolve({ filter: /./ }, ({ path: name, resolveDir, kind }) => {
      if (kind === 'entry-point') return undefined
      if (SIDES[side].supplies(name)) return { external: true }
      if (!name.startsWith('.')) return { errors: [{ text: `The ${side} has no module ${name}` }] }
      const [top, ...rest] = path.relative(folder, path.resolve(resolveDir, name)).split(path.sep)
      if ([side, 'shared'].includes(top) && rest.length > 0) return undefined
      return { errors: [{ text: `${name} is outside ${side}/ and shared/` }] }
    }),
})

async function compileSide(folder, side) {
  const entry = ['ts', 'tsx']
    .map((type) => path.join(folder, `index.${side}.${type}`))
    .find(existsSync)
  const { outputFiles } = await build({
    ...SIDES[side].options,
    entryPoints: [entry],
    bundle: true,
    format: 'cjs',
    jsx: 'automatic',
    write: false,
    logLevel: 'silent',
    plugins: [importRules(folder, side)],
  })
  return outputFiles[0].text.replaceAll('get: () => from[key]', 'value: from[key]')
}

/** Compiles a copy that is far from any `node_modules`. `spoil` may change the copy first. */
export async function compile(source = BUILT, spoil = () => {}) {
  const folder = mkdtempSync(path.join(tmpdir(), 'turnkeeper-plugin-'))
  try {
    cpSync(source, folder, { recursive: true })
    spoil(folder)
    const manifest = JSON.parse(readFileSync(path.join(folder, 'paseo-plugin.json'), 'utf8'))
    if (!/^[a-z][a-z0-9-]*$/.test(manifest.id)) throw new Error('Bad plugin id')
    if (Object.keys(manifest.requirements).join() !== 'paseo') throw new Error('Bad requirements')
    return {
      manifest,
      server: await compileSide(folder, 'server'),
      client: await compileSide(folder, 'client'),
    }
  } finally {
    rmSync(folder, { recursive: true })
  }
}
