import { chmodSync, existsSync, readFileSync } from 'node:fs'
import path from 'node:path'
import { scratch } from '../agent-cli/scratch.ts'

/** As under an API key, there are no usage figures. */
const NO_USAGE_CALL = 'case "$*" in app-server | *--input-format=stream-json*) exit 1 ;; esac'

/** A user whose CLIs are shell scripts. Each call leaves its arguments as a line in `calls`. */
export function userWith(scripts: Record<string, string>, files = {}, env = {}, atEnd?) {
  const programs = Object.entries(scripts).map(([name, script]) => [
    `bin/${name}`,
    `#!/bin/sh\n${NO_USAGE_CALL}\necho "$*" >> "$HOME/calls"\n${script}`,
  ])
  const home = scratch({ ...Object.fromEntries(programs), ...files }, atEnd)
  for (const [file] of programs) chmodSync(path.join(home, file), 0o755)
  const lines = (name: string) =>
    existsSync(path.join(home, name))
      ? readFileSync(path.join(home, name), 'utf8').trimEnd().split('\n')
      : []
  const own = { HOME: home, TMPDIR: home, PATH: `${home}/bin:/usr/bin:/bin`, TZ: 'UTC' }
  return { home, env: { ...own, ...env }, lines }
}

export const isAlive = (pid: string) =>
  existsSync(`/proc/${pid}`) && !/\) Z /.test(readFileSync(`/proc/${pid}/stat`, 'utf8'))
