// From a program's name to the file and arguments that the system can start.
import { accessSync, constants, existsSync, readFileSync, statSync } from 'node:fs'
import path from 'node:path'
import { isWindows, type Env } from './platform.ts'

/** Where a program is looked for. By default, as this process would. */
export interface ProgramPlace {
  readonly cwd?: string | undefined
  readonly env?: Env | undefined
}

/** What to give Node's `spawn`. */
export interface SpawnCommand {
  readonly file: string
  readonly args: readonly string[]
  readonly options?: { readonly windowsVerbatimArguments: boolean }
}

const EXTENSIONS = ['.com', '.exe', '.bat', '.cmd']

/** Windows calls it `Path`, and a copy of `process.env` no longer ignores case. */
const pathIn = ({ env = process.env }: ProgramPlace): readonly string[] => {
  if (!isWindows) return (env.PATH ?? '').split(path.delimiter)
  const value = env.PATH ?? Object.entries(env).find(([name]) => /^path$/i.test(name))?.[1]
  return (value ?? '').replaceAll('"', '').split(path.delimiter).filter(Boolean)
}

const canRun = (file: string): boolean => {
  try {
    accessSync(file, constants.X_OK)
    return statSync(file).isFile()
  } catch {
    return false
  }
}

/**
 * A program's file, or null if there is none that can be run. Windows and the `which` package look
 * in the working folder first, where a cloned project could supply its own `git`. This does not.
 */
export const findProgram = (program: string, place: ProgramPlace = {}): string | null => {
  const isWhole = !isWindows || EXTENSIONS.includes(path.extname(program).toLowerCase())
  const names = isWhole ? [program] : EXTENSIONS.map((extension) => program + extension)
  const folders = path.basename(program) === program ? pathIn(place) : ['']
  const files = folders.flatMap((folder) =>
    names.map((name) => path.resolve(place.cwd ?? '', folder, name)),
  )
  return files.find(canRun) ?? null
}

/** The last line of one of npm's shims: an interpreter and its options, if any, and the target. */
const SHIM_CALL = /(?:"%_prog%" ([^"%\r\n]*)|^)"%dp0%\\([^"%]+)" +%\*\s*$/m
const SHIM_INTERPRETER = /SET "_prog=([\w.-]+)"/
const OTHER_VARIABLE = /^[\s@]*SET +(?!dp0=|"_prog=|PATHEXT=)/im

/** The words that one of npm's shims stands for. Null for a batch file that does anything more. */
const shimmedBy = (file: string): readonly [string, ...string[]] | null => {
  const text = readFileSync(file, 'utf8')
  const [, options = '', relative] = SHIM_CALL.exec(text) ?? []
  if (!relative || !text.includes('CALL :find_dp0') || OTHER_VARIABLE.test(text)) return null
  const target = path.join(file, '..', relative)
  const interpreter = SHIM_INTERPRETER.exec(text)?.[1]
  if (!interpreter) return [target]
  const beside = path.join(file, '..', `${interpreter}.exe`)
  return [existsSync(beside) ? beside : interpreter, ...(options.match(/\S+/g) ?? []), target]
}

/** Between double quotes cmd.exe acts only on `%` and line breaks, and neither has a sure escape. */
const throughCmd = (file: string, args: readonly string[]): SpawnCommand => {
  const words = [file, ...args]
  if (words.some((word) => /[%\r\n]/.test(word)))
    throw new Error(
      `${file} is a batch file, so it cannot be given a % or a line break. Name the program that it starts, or pipe the prompt in`,
    )
  const quoted = words.map(
    (word) => `"${word.replace(/\\+(?="|$)/g, '$&$&').replaceAll('"', '""')}"`,
  )
  return {
    file: process.env.ComSpec ?? 'cmd.exe',
    args: ['/d', '/v:off', '/s', '/c', `"${quoted.join(' ')}"`],
    options: { windowsVerbatimArguments: true },
  }
}

/**
 * How to start a program so that it gets these arguments unchanged. Only Windows needs any help.
 * There it throws `ENOENT`, as `spawn` would report it, if there is no such program.
 */
export const spawnCommand = (
  program: string,
  args: readonly string[],
  place: ProgramPlace = {},
): SpawnCommand => {
  if (!isWindows) return { file: program, args }
  const file = findProgram(program, place)
  if (!file) throw Object.assign(new Error(`spawn ${program} ENOENT`), { code: 'ENOENT' })
  if (!/\.(bat|cmd)$/i.test(file)) return { file, args }
  const shimmed = shimmedBy(file)
  if (!shimmed) return throughCmd(file, args)
  const [target, ...first] = shimmed
  return spawnCommand(target, [...first, ...args], place)
}
