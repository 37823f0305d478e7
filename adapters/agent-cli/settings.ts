// Reading the user's settings for a CLI.
import { existsSync, realpathSync } from 'node:fs'
import { readFile } from 'node:fs/promises'
import path from 'node:path'
import * as E from 'fp-ts/lib/Either.js'
import * as t from 'io-ts'
import { errorCode, homeFolder, type Env } from '../node/index.ts'
import { CompletionError, type CompletionDriver } from './completion/driver.ts'

export type { Env }

/** Where a CLI finds its settings and login. */
export interface User {
  readonly home: string
  readonly env: Env
}

export type Config = Readonly<Record<string, unknown>>

/** What decides the endpoint and login of a CLI. */
export interface AccountSources {
  /** Its config folder, and the part of the user's settings that does. */
  readonly settings: (user: User) => Promise<unknown>
  /** The names of environment variables. */
  readonly variables: RegExp
  /** Options, each with its value. */
  readonly options: RegExp
}

export const userOf = (env: Env): User => ({ env, home: homeFolder(env) })

// A guess could send the text to the vendor in place of the user's gateway. The parser's own
// message is left out, as it quotes the file.
const unreadable = (source: string): CompletionError =>
  new CompletionError('unsafe', `${source} could not be read, so the endpoint is unknown`)

/** A settings file's text, without any byte order mark. It is empty when there is no such file. */
export const settingsText = async (file: string): Promise<string> => {
  try {
    return new TextDecoder().decode(await readFile(file))
  } catch (error) {
    if (/^ENO(ENT|TDIR)$/.test(errorCode(error))) return ''
    throw unreadable(file)
  }
}

/** The named top-level keys of a settings text. */
export const settingsIn = (
  source: string,
  text: string,
  parse: (text: string) => unknown,
  keys: readonly string[],
): Config => {
  const config = E.tryCatch(() => (text.trim() === '' ? {} : parse(text)), String)
  if (E.isLeft(config) || !t.UnknownRecord.is(config.right)) throw unreadable(source)
  return Object.fromEntries(Object.entries(config.right).filter(([key]) => keys.includes(key)))
}

export const JSON_MODEL = /"model"\s*:\s*"([^"]+)"/

/** What a pattern captures in the first text that it fits. */
export const firstIn = (texts: readonly string[], pattern: RegExp): string | undefined =>
  texts.map((text) => pattern.exec(text)?.[1]).find(Boolean)

/** A folder's one name, however it was reached. */
export const realFolder = (folder: string): string =>
  existsSync(folder) ? realpathSync(folder) : path.resolve(folder)

export const foldersUp = (folder: string, home: string): readonly string[] => {
  const parent = path.dirname(folder)
  if (realFolder(folder) === realFolder(home)) return []
  return parent === folder ? [folder] : [folder, ...foldersUp(parent, home)]
}

/** The settings files of a project that choose an endpoint or a login. */
export const reroutingFiles = async (
  { files, reroutes }: CompletionDriver['project'],
  cwd: string,
  home: string,
): Promise<readonly { file: string; text: string }[]> => {
  const paths = foldersUp(path.resolve(cwd), path.resolve(home)).flatMap((folder) =>
    files.map((name) => path.join(folder, name)),
  )
  const read = paths.map(async (file) => ({ file, text: await settingsText(file) }))
  return (await Promise.all(read)).filter(({ text }) => reroutes.test(text))
}
