import path from 'node:path'
import { stripVTControlCharacters } from 'node:util'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { piFolder } from '../../agent-cli/index.ts'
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
  survey: async (user) => {
    const listed = packagesIn(await user.ask(['list'])).map(async ([, source = '', folder]) => {
      const manifest = folder && jsonIn(await textAt(path.join(folder, 'package.json')))
      // pi saves a folder by its path from the settings.
      const isRemote = /^\w{3,}:|@/.test(source) && !source.startsWith('.')
      return {
        name: Manifest.is(manifest) ? manifest.name : source,
        source: isRemote ? source : path.resolve(piFolder(user), source),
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
