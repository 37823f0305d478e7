import { readFile, rm } from 'node:fs/promises'
import path from 'node:path'
import * as t from 'io-ts'

/** A host's settings file. The host itself reports one that is damaged. */
export const textAt = (file: string): Promise<string> =>
  readFile(file).then(
    (bytes) => new TextDecoder().decode(bytes),
    () => '',
  )

/** Claude Code and Codex both keep a plugin's copies and data in these folders. */
export const removeCopies = async (folder: string): Promise<void> => {
  for (const name of ['plugins/cache/turnkeeper', 'plugins/data/turnkeeper-turnkeeper'])
    await rm(path.join(folder, name), { recursive: true, force: true })
}

/** Every value under a key of this name, at any depth. */
export const valuesOf = (key: string, json: unknown): readonly unknown[] =>
  typeof json === 'object' && json !== null
    ? Object.entries(json).flatMap(([name, value]: [string, unknown]) =>
        name === key ? [value] : valuesOf(key, value),
      )
    : []

/** The commands of the hooks in a host's settings. */
export const commandsIn = (json: unknown): readonly string[] =>
  valuesOf('command', valuesOf('hooks', json)).filter(t.string.is)
