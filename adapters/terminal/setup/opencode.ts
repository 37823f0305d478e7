// 1.x has no command that removes a plugin, and 2.x none that adds a folder, so the files are edited.
import { mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'
import { applyEdits, modify, parse, type ParseError } from 'jsonc-parser'
import { textAt } from './files.ts'
import type { Edit, Host, User } from './host.ts'

const PLUGIN = 'adapters/opencode/dist'
const OURS = /[\\/]adapters[\\/]opencode[\\/]dist$/

const Settings = t.partial({ plugin: t.UnknownArray, plugins: t.UnknownArray })
const FORMAT = { formattingOptions: { insertSpaces: true, tabSize: 2 } }

/** The server's settings, and those of 1.x's terminal. */
const NEEDED = ['opencode', 'tui']
/** 2.x copies the entry in `tui.json` to its own terminal's settings. */
const ALL = [...NEEDED, 'cli']

/** Each is the file that the user has, if any. */
const filesOf = ({ env, home }: User, names: readonly string[]) =>
  Promise.all(
    names.map(async (name) => {
      const stem = path.join(env.XDG_CONFIG_HOME || path.join(home, '.config'), 'opencode', name)
      const file = (await textAt(`${stem}.jsonc`)) ? `${stem}.jsonc` : `${stem}.json`
      const text = (await textAt(file)).trim() ? await textAt(file) : '{}\n'
      const errors: ParseError[] = []
      const json: unknown = parse(text, errors, { allowTrailingComma: true })
      if (errors.length > 0 || !Settings.is(json))
        throw new Error(`${file} is not valid. Mend it first`)
      // Both versions read `plugin`. Only 2.x has `plugins`.
      const key = json.plugins ? 'plugins' : 'plugin'
      return { file, text, key, listed: json[key] ?? [] }
    }),
  )

const listing =
  (source: string, isWanted: boolean): Edit =>
  async (user) => {
    const files = await filesOf(user, isWanted ? NEEDED : ALL)
    const stale = files.filter(({ listed }) => listed.includes(source) !== isWanted)
    for (const { file, text, key, listed } of stale) {
      const edits = isWanted
        ? modify(text, [key, -1], source, FORMAT)
        : modify(text, [key, listed.indexOf(source)], undefined, FORMAT)
      await mkdir(path.dirname(file), { recursive: true })
      await writeFile(file, applyEdits(text, edits))
    }
    return stale.map(({ file }) => file)
  }

export const opencode: Host = {
  name: 'opencode',
  title: 'OpenCode',
  versions: { oldest: '1.19.5', tested: ['1.19.5', '2.2.5'] },
  source: PLUGIN,
  plugin: PLUGIN,
  survey: async (user) => {
    const lists = (await filesOf(user, ALL)).map(({ listed }) => listed)
    const needed = lists.slice(0, NEEDED.length)
    const names = [...new Set(lists.flat(2).filter(t.string.is))]
    return {
      installs: names
        .filter((name) => OURS.test(name))
        .map((source) => ({
          source,
          state: needed.every((list) => list.includes(source)) ? 'enabled' : 'disabled',
        })),
      neighbours: names.filter((name) => !OURS.test(name)),
      obstacles: [],
    }
  },
  install: (source) => [listing(source, true)],
  remove: ({ source }) => [listing(source, false)],
  expect: 'OpenCode loads it at its next start. /autoresume shows its state.',
}
