import { readdir } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import JSON5 from 'json5'
import { CompletionError } from '../completion/driver.ts'
import { foldersUp, settingsIn, settingsText, userOf } from '../settings.ts'
import type { AccountSources, Config, User } from '../settings.ts'

/** The keys of the user's config that say where a request goes, and under which login. */
const ROUTING = ['provider', 'providers', 'enabled_providers', 'disabled_providers']

export const CONFIG_NAMES = ['opencode.json', 'opencode.jsonc']

const within = (folder: string): string[] => CONFIG_NAMES.map((name) => path.join(folder, name))

/** The user's config files, weakest first. */
const filesOf = ({ env, home }: User): readonly string[] => {
  const global = path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode')
  return [
    path.join(global, 'config.json'),
    ...within(global),
    ...(env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : []),
    ...within(path.join(home, '.opencode')),
    ...(env.OPENCODE_CONFIG_DIR ? within(env.OPENCODE_CONFIG_DIR) : []),
  ]
}

/** `{file:key.txt}` is relative to its config file, and the copy lives elsewhere. */
const parserFor =
  (folder: string, home: string) =>
  (text: string): unknown => {
    const anchored = (_: string, file: string): string =>
      `{file:${file.startsWith('~/') ? path.join(home, file.slice(2)) : path.resolve(folder, file)}}`
    return JSON5.parse(text, (_, value: unknown) =>
      t.string.is(value) ? value.replace(/\{file:([^{}]+)\}/g, anchored) : value,
    )
  }

const merged = (weak: Config, strong: Config): Config => {
  const entries = Object.entries(strong).map(([key, value]): [string, unknown] => {
    const under = weak[key]
    const tables = t.UnknownRecord.is(under) && t.UnknownRecord.is(value)
    return [key, tables ? merged(under, value) : value]
  })
  return { ...weak, ...Object.fromEntries(entries) }
}

/** The part of the user's config that a run keeps. */
export const opencodeRoute = async (user: User): Promise<Config> => {
  const { env, home } = user
  const layers = await Promise.all(
    filesOf(user).map(async (file) =>
      settingsIn(file, await settingsText(file), parserFor(path.dirname(file), home), ROUTING),
    ),
  )
  const inline = env.OPENCODE_CONFIG_CONTENT ?? ''
  const last = settingsIn('OPENCODE_CONFIG_CONTENT', inline, parserFor(home, home), ROUTING)
  return [...layers, last].reduce(merged)
}

/** Where OpenCode keeps its sessions, its logins and its log. */
export const opencodeFolder = ({ env, home }: User = userOf(process.env)): string =>
  path.resolve(env.XDG_DATA_HOME || path.join(home, '.local/share'), 'opencode')

export const opencodeAccount: AccountSources = {
  variables: /_(API_KEY|BASE_URL)$|^OPENCODE_AUTH|^(AWS|AZURE|GOOGLE)_/,
  options: /^--(attach|server|dir|pure)\b/,
  settings: async (user) => [opencodeFolder(user), await opencodeRoute(user)],
}

/** A list of plugins that is not empty. */
const LISTS_PLUGIN = /["']?\bplugins?["']?\s*:\s*\[\s*[^\s\]]/

const holdsPlugins = async (folder: string): Promise<boolean> => {
  const names = ['plugin', 'plugins'].map((name) =>
    readdir(path.join(folder, name)).catch(() => []),
  )
  return (await Promise.all(names)).flat().length > 0
}

const projectFolders = ({ home }: User, cwd: string): readonly string[] =>
  foldersUp(path.resolve(cwd), path.resolve(home)).flatMap((at) => [path.join(at, '.opencode'), at])

/** The text of every config that applies in a folder, strongest first. */
export const opencodeTexts = async (user: User, cwd: string): Promise<readonly string[]> => {
  const files = [...projectFolders(user, cwd).flatMap(within), ...filesOf(user).toReversed()]
  return [user.env.OPENCODE_CONFIG_CONTENT ?? '', ...(await Promise.all(files.map(settingsText)))]
}

/** A plugin can send an agent's requests anywhere, and a run loads none, so it could go elsewhere. */
export const refusePlugins = async (user: User, cwd: string): Promise<void> => {
  const own = projectFolders(user, cwd).filter((folder) => folder.endsWith('.opencode'))
  const folders = [...own, ...filesOf(user).map((file) => path.dirname(file))]
  const listed = (await opencodeTexts(user, cwd)).some((text) => LISTS_PLUGIN.test(text))
  if (listed || (await Promise.all(folders.map(holdsPlugins))).includes(true))
    throw new CompletionError('other-endpoint', 'an OpenCode plugin may choose its endpoint')
}
