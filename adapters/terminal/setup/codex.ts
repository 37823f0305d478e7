import path from 'node:path'
import * as t from 'io-ts'
import { parse } from 'smol-toml'
import { jsonIn } from '../../../ports/host.ts'
import manifest from '../package.json' with { type: 'json' }
import { commandsIn, textAt, valuesOf } from './files.ts'
import type { Host } from './host.ts'

const ID = 'turnkeeper@turnkeeper'

const Plugins = t.type({ plugins: t.record(t.string, t.partial({ enabled: t.boolean })) })
const Added = t.type({ marketplaces: t.type({ turnkeeper: t.type({ source: t.string }) }) })

const configIn = (file: string, text: string): unknown => {
  try {
    return parse(text)
  } catch {
    // The parser's message quotes the file, which may hold a key.
    throw new Error(`${file} is not valid TOML`)
  }
}

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  versions: { oldest: '0.177.0', tested: '0.177.4' },
  source: 'adapters/codex/dist/marketplace',
  plugin: 'adapters/codex/dist/marketplace/turnkeeper',
  // `codex plugin list` fails once a marketplace's folder is gone, which is when we must mend it.
  survey: async ({ env, home }) => {
    const folder = env.CODEX_HOME || path.join(home, '.codex')
    const file = path.join(folder, 'config.toml')
    const config = configIn(file, await textAt(file))
    const plugins = Plugins.is(config) ? config.plugins : {}
    const enabled = Object.keys(plugins).filter((id) => plugins[id]?.enabled !== false)
    const state = enabled.includes(ID) ? 'enabled' : ID in plugins ? 'disabled' : 'offered'
    const copy = path.join(folder, 'plugins/cache/turnkeeper/turnkeeper', manifest.version)
    return {
      installs: Added.is(config)
        ? [{ source: config.marketplaces.turnkeeper.source, state, copy }]
        : [],
      neighbours: [
        ...enabled,
        ...commandsIn([config, jsonIn(await textAt(path.join(folder, 'hooks.json')))]),
        ...valuesOf('notify', config).flat().filter(t.string.is),
      ],
      obstacles: ['hooks', 'plugins']
        .filter((feature) => valuesOf(feature, valuesOf('features', config)).includes(false))
        .map((off) => `${file} turns ${off} off. Run \`codex features enable ${off}\``),
    }
  },
  install: (source) => [
    ['plugin', 'marketplace', 'add', source],
    ['plugin', 'add', ID],
  ],
  remove: () => [
    ['plugin', 'remove', ID],
    ['plugin', 'marketplace', 'remove', 'turnkeeper'],
  ],
  expect:
    'At its next start Codex says "Hooks need review". Nothing is resumed until you trust them.',
}
