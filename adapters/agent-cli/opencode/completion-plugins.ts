import { readdir } from 'node:fs/promises'
import path from 'node:path'
import { foldersUp, settingsText } from '../completion/config.ts'
import { Abandoned, type User } from '../completion/recipe.ts'
import { CONFIG_NAMES, filesOf } from './completion-route.ts'

/** A list of plugins that is not empty. */
const LISTS_PLUGIN = /["']?\bplugins?["']?\s*:\s*\[\s*[^\s\]]/

const holdsPlugins = async (folder: string): Promise<boolean> => {
  const names = ['plugin', 'plugins'].map((name) =>
    readdir(path.join(folder, name)).catch(() => []),
  )
  return (await Promise.all(names)).flat().length > 0
}

/** A plugin can send an agent's requests anywhere, and a run loads none, so it could go elsewhere. */
export const refusePlugins = async (user: User, cwd: string): Promise<void> => {
  const project = foldersUp(path.resolve(cwd), path.resolve(user.home))
  const own = project.map((folder) => path.join(folder, '.opencode'))
  const files = [...project, ...own].flatMap((folder) =>
    CONFIG_NAMES.map((name) => path.join(folder, name)),
  )
  const folders = [...own, ...filesOf(user).map((file) => path.dirname(file))]

  const texts = await Promise.all([...filesOf(user), ...files].map(settingsText))
  const listed = [...texts, user.env.OPENCODE_CONFIG_CONTENT ?? ''].some((text) =>
    LISTS_PLUGIN.test(text),
  )
  if (listed || (await Promise.all(folders.map(holdsPlugins))).includes(true))
    throw new Abandoned('other-endpoint', 'an OpenCode plugin may choose its endpoint')
}
