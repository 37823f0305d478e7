import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { claudeFolder, claudePolicyFiles } from '../../agent-cli/index.ts'
import { commandsIn, removeCopies, textAt, valuesOf } from './files.ts'
import type { Host } from './host.ts'

const ID = 'turnkeeper@turnkeeper'

const Plugins = t.array(
  t.intersection([
    t.type({ id: t.string, enabled: t.boolean }),
    t.partial({ installPath: t.string, readFromFolder: t.string }),
  ]),
)
const Marketplaces = t.array(
  t.intersection([t.type({ name: t.string }), t.partial({ path: t.string })]),
)

/** What Claude Code printed for `--json`. A guess at a list that we cannot read could install twice. */
const answerIn = <A>(codec: t.Type<A>, text: string): A => {
  const json = jsonIn(text)
  if (codec.is(json)) return json
  throw new Error('its list of plugins has a form that this turnkeeper does not know')
}

const switchedOn = async (file: string, keys: readonly string[]): Promise<readonly string[]> => {
  const json = jsonIn(await textAt(file))
  return keys
    .filter((key) => valuesOf(key, json).includes(true))
    .map((key) => `${key} in ${file} forbids mods`)
}

export const claude: Host = {
  name: 'claude',
  title: 'Claude Code',
  versions: { oldest: '2.1.354', tested: ['2.1.358'] },
  source: 'adapters/claude-code/dist/marketplace',
  plugin: 'adapters/claude-code/dist/marketplace/turnkeeper',
  survey: async (user) => {
    const [{ ask }, folder] = [user, claudeFolder(user)]
    const settings = path.join(folder, 'settings.json')
    const plugins = answerIn(Plugins, await ask(['plugin', 'list', '--json']))
    const markets = answerIn(Marketplaces, await ask(['plugin', 'marketplace', 'list', '--json']))
    const ours = plugins.find(({ id }) => id === ID)
    const policies = (await claudePolicyFiles(user)).map((file) =>
      switchedOn(file, ['allowManagedModsOnly', 'allowManagedHooksOnly', 'disableAllHooks']),
    )
    const byPolicy = (await Promise.all(policies)).flat()
    const byUser = await switchedOn(settings, ['disableAllHooks'])
    return {
      installs: markets
        .filter(({ name }) => name === 'turnkeeper')
        .map((market) => ({
          source: market.path ?? 'another marketplace',
          state: ours ? (ours.enabled ? 'enabled' : 'disabled') : 'offered',
          copy: ours?.readFromFolder ? undefined : ours?.installPath,
        })),
      neighbours: [
        ...plugins.filter(({ enabled }) => enabled).map(({ id }) => id),
        ...commandsIn(jsonIn(await textAt(settings))),
      ],
      obstacles: [
        ...byPolicy.map((what) => `${what}. Ask your administrator, or use \`turnkeeper run\``),
        ...byUser.map((what) => `${what}. Remove that setting`),
      ],
    }
  },
  install: (source, present) => [
    // An install that is repeated does not renew a copy.
    ...(present?.copy ? [['plugin', 'uninstall', ID, '--keep-data']] : []),
    present?.state === 'disabled' && !present.copy
      ? ['plugin', 'enable', ID]
      : ['plugin', 'install', 'turnkeeper', '--marketplace', source],
  ],
  remove: ({ state }) => [
    ...(state === 'offered' ? [] : [['plugin', 'uninstall', ID]]),
    ['plugin', 'marketplace', 'remove', 'turnkeeper'],
  ],
  tidy: (user) => removeCopies(claudeFolder(user)),
  expect: 'New sessions load it; in an open one, run /reload-plugins. /autoresume shows its state.',
}
