import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { textAt } from './files.ts'
import type { Host } from './host.ts'

const Manifest = t.type({ name: t.string })
const OURS = /(^|[\\/:])turnkeeper(-pi)?(\.git)?(@.*)?$/

/** `pi list` prints each source, and under it the folder, unless that is gone. */
const packagesIn = (list: string) => {
  const [ofUser = ''] = stripVTControlCharacters(list).split('Project packages:')
  return [...ofUser.matchAll(/^ {2}(\S.*?)(?: \(filtered\))?$(?:\r?\n {4}(.+))?/gm)]
}

export const pi: Host = {
  name: 'pi',
  title: 'pi',
  versions: { oldest: '1.11.0', tested: ['1.11.0'] },
  source: '.',
  plugin: 'adapters/pi/dist',
  survey: async ({ ask, env, home }) => {
    const agent = env.PI_CODING_AGENT_DIR || path.join(home, '.pi/agent')
    const listed = packagesIn(await ask(['list'])).map(async ([, source = '', folder]) => {
      const manifest = folder && jsonIn(await textAt(path.join(folder, 'package.json')))
      return {
        name: Manifest.is(manifest) ? manifest.name : source,
        // pi saves a folder by its path from the settings.
        source:
          /^\w{3,}:|@/.test(source) && !source.startsWith('.')
            ? source
            : path.resolve(agent, source),
      }
    })
    const packages = await Promise.all(listed)
    return {
      installs: packages
        .filter(({ name }) => OURS.test(name))
        .map(({ source }) => ({ source, state: 'enabled' })),
      neighbours: packages.map(({ name }) => name),
      obstacles: [],
    }
  },
  install: (source) => [['install', source]],
  remove: ({ source }) => [['remove', source]],
  expect: 'New sessions load it; in an open one, run /reload. /autoresume shows its state.',
}
