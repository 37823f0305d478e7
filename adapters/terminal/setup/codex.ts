import path from 'node:path'
import * as t from 'io-ts'
import { parse } from 'smol-toml'
import { jsonIn } from '../../../ports/host.ts'
import { codexFolder, codexRequest, codexResult } from '../../agent-cli/index.ts'
import { isWindows, listProcesses } from '../../node/index.ts'
import manifest from '../package.json' with { type: 'json' }
import { commandsIn, removeCopies, textAt, valuesOf } from './files.ts'
import type { Host, User } from './host.ts'

const ID = 'turnkeeper@turnkeeper'

const Plugins = t.type({ plugins: t.record(t.string, t.partial({ enabled: t.boolean })) })
const Added = t.type({ marketplaces: t.type({ turnkeeper: t.type({ source: t.string }) }) })

const Trusted = t.type({ hooks: t.type({ state: t.UnknownRecord }) })

const Hook = t.type({ key: t.string, enabled: t.boolean, trustStatus: t.string })

const askServer = async ({ ask }: User, method: string, params: object): Promise<unknown> =>
  codexResult(await ask(['app-server'], codexRequest(method, params)))

const configOf = async (user: User) => {
  const folder = codexFolder(user)
  const file = path.join(folder, 'config.toml')
  try {
    const config: unknown = parse(await textAt(file))
    return { folder, file, config }
  } catch {
    // The parser's message quotes the file, which may hold a key.
    throw new Error(`${file} is not valid TOML`)
  }
}

/** No command withdraws the trust in a hook, so Codex's server is asked to edit its own config. */
const distrust = async (user: User, config: unknown): Promise<void> => {
  const edits = Object.keys(Trusted.is(config) ? config.hooks.state : {})
    .filter((hook) => hook.startsWith(`${ID}:`))
    .map((hook) => ({ keyPath: `hooks.state."${hook}"`, value: null, mergeStrategy: 'replace' }))
  if (edits.length === 0) return
  await askServer(user, 'config/batchWrite', { edits }).catch(() => {
    throw new Error('removed, but its hooks are still trusted')
  })
}

/** The plugin finds out from `ps` which Codex ran a hook. */
const hasPs = async (): Promise<boolean> =>
  isWindows || (await listProcesses().catch(() => [])).some(({ pid }) => pid === process.pid)

export const codex: Host = {
  name: 'codex',
  title: 'Codex',
  versions: { oldest: '0.177.0', tested: ['0.177.4'] },
  source: 'adapters/codex/dist/marketplace',
  plugin: 'adapters/codex/dist/marketplace/turnkeeper',
  // `codex plugin list` fails once a marketplace's folder is gone, which is when we must mend it.
  survey: async (user) => {
    const { folder, file, config } = await configOf(user)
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
      obstacles: [
        ...['hooks', 'plugins']
          .filter((feature) => valuesOf(feature, valuesOf('features', config)).includes(false))
          .map((off) => `${file} turns ${off} off. Run \`codex features enable ${off}\``),
        ...((await hasPs()) ? [] : ['The plugin needs `ps` on the PATH. Install procps']),
      ],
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
  pending: async (user) => {
    const hooks = valuesOf('hooks', await askServer(user, 'hooks/list', {}))
      .flat()
      .filter(Hook.is)
    const ours = hooks.filter(({ key }) => key.startsWith(`${ID}:`))
    if (ours.some(({ trustStatus }) => /^(untrusted|modified)$/.test(trustStatus)))
      return 'Its hooks are not trusted yet. Start Codex, and trust them at "Hooks need review".'
    return ours.length > 0 && ours.every(({ enabled }) => enabled)
      ? null
      : 'Codex does not run all of its hooks. Turn them on with /hooks, if your administrator allows it.'
  },
  tidy: async (user) => {
    const { folder, config } = await configOf(user)
    await removeCopies(folder)
    await distrust(user, config)
  },
  afterRemoval: 'its waits end, and work that it has paused stays paused',
  expect:
    'At its next start Codex says "Hooks need review". Nothing is resumed until you trust them.',
}
