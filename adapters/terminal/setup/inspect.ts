// What state a host is in. Nothing here changes it.
import { existsSync, readdirSync, readFileSync, realpathSync } from 'node:fs'
import path from 'node:path'
import { captureProcess, errorCode, homeFolder, type Env } from '../../node/index.ts'
import { quote } from '../wording.ts'
import type { Host, Install, Survey, User } from './host.ts'

const PATIENCE_MS = 120_000

/** Tools that would send a second continuation. */
const RIVALS = /[\w-]*(unsnooze|auto-?(resume|retry|continue)|keep-going)[\w-]*/i

export const userFor = (host: Host, env: Env): User => {
  const home = homeFolder(env)
  const ask: User['ask'] = async (step, talk) => {
    const command = [host.name, ...step].join(' ')
    const signal = AbortSignal.timeout(PATIENCE_MS)
    // From home, so that no project's settings stand in for the user's.
    const ran = await captureProcess(host.name, step, { ...talk, env, cwd: home, signal }).catch(
      (error: unknown) => {
        throw signal.aborted ? new Error(`\`${command}\` did not finish in two minutes`) : error
      },
    )
    if (ran.code === 0) return ran.stdout
    throw new Error(`\`${command}\` failed: ${quote(`${ran.stdout} ${ran.stderr}`.trim())}`)
  }
  return { home, env, ask }
}

/** Null if the host is not on the PATH, and empty if it does not say. */
export const versionOf = ({ ask }: User): Promise<string | null> =>
  ask(['--version']).then(
    (text) => /\d+\.\d+\.\d+/.exec(text)?.[0] ?? '',
    (error: unknown) => {
      if (errorCode(error) === 'ENOENT') return null
      throw error
    },
  )

export const isOlder = (version: string, than: string): boolean =>
  version !== '' && version.localeCompare(than, 'en', { numeric: true }) < 0

export const isFrom = ({ source }: Install, folder: string): boolean =>
  source === folder ||
  ([source, folder].every((each) => existsSync(each)) &&
    realpathSync(source) === realpathSync(folder))

const holdsAllOf = (copy: string, folder: string): boolean =>
  readdirSync(folder, { withFileTypes: true }).every((entry) => {
    const [theirs, ours] = [path.join(copy, entry.name), path.join(folder, entry.name)]
    if (!existsSync(theirs)) return false
    return entry.isDirectory()
      ? holdsAllOf(theirs, ours)
      : readFileSync(theirs).equals(readFileSync(ours))
  })

/** Why an install is not this package's plugin, ready to load. Null if it is. */
export const faultOf = (install: Install, host: Host, root: string): string | null => {
  if (!isFrom(install, path.join(root, host.source))) {
    return `installed from elsewhere (${install.source})`
  }
  if (install.state === 'offered') return 'half installed: the marketplace without the plugin'
  if (install.state === 'disabled') return 'installed, but disabled'
  const isCurrent = !install.copy || holdsAllOf(install.copy, path.join(root, host.plugin))
  return isCurrent ? null : 'installed, but stale: its copy differs from this package'
}

export const rivalsIn = ({ neighbours }: Survey): readonly string[] => [
  ...new Set(neighbours.flatMap((text) => RIVALS.exec(text)?.[0] ?? [])),
]

const START_UP_FILES = ['.bashrc', '.bash_profile', '.zshrc', '.config/fish/config.fish']

/** The tools that type into a terminal wrap the host's command in the user's shell. */
export const shellRivals = (home: string): readonly { name: string; file: string }[] =>
  START_UP_FILES.map((name) => path.join(home, name))
    .filter((file) => existsSync(file))
    .flatMap((file) => {
      const code = readFileSync(file, 'utf8').replace(/^\s*#.*/gm, '')
      const name = /unsnooze|(claude|codex)-auto-?(resume|retry|continue)/i.exec(code)?.[0]
      return name ? [{ name, file }] : []
    })
