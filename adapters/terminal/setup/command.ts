import path from 'node:path'
import { readNotifySettings } from '../../../core/public.ts'
import { plainLine } from '../../../ports/host.ts'
import { homeFolder, readHostSettings, readMachineSettings, type Env } from '../../node/index.ts'
import { messageOf, parse, UsageError, type Run } from '../command.ts'
import manifest from '../package.json' with { type: 'json' }
import { check, install, remove, type Action, type Report } from './actions.ts'
import { claude } from './claude.ts'
import { codex } from './codex.ts'
import type { Host } from './host.ts'
import { shellRivals, userFor, versionOf } from './inspect.ts'
import { opencode } from './opencode.ts'
import { pi } from './pi.ts'

/** To support another host, add its file and its record here. */
const HOSTS: readonly Host[] = [claude, codex, opencode, pi]
const NAMES = HOSTS.map(({ name }) => name)

export const help = `Installs turnkeeper in an agent's own interface, through its plugin command.

Usage: turnkeeper setup [${NAMES.join(' | ')}]... [--remove | --check]

With no name, acts on each of them that is on the PATH. It is safe to repeat.

Options:
  --remove  Uninstall it
  --check   Change nothing; report versions, stale installs, problems in the
            settings, and other tools that resume sessions

Exits 0 if all is well, 1 if not, and 2 on misuse.`

const OPTIONS = { remove: { type: 'boolean' }, check: { type: 'boolean' } } as const

/** This is bundled as adapters/terminal/dist/setup/command.cjs. */
const ROOT = path.resolve(__dirname, '../../../..')

const FOR_PASEO = `Paseo installs its own plugins. Turn them on under Settings, Plugins, then run a command from "Install" in ${path.join(ROOT, 'docs/paseo.md')}`

const hostNamed = (typed: string): Host => {
  const name = typed.trim().toLowerCase()
  const host = HOSTS.find((each) => each.name === name)
  if (host) return host
  throw new UsageError(
    name === 'paseo' ? FOR_PASEO : `setup takes ${NAMES.join(', ')}, not '${typed}'`,
  )
}

const headed = (head: string, { ok, lines: [first = '', ...rest] }: Report): Report => ({
  ok,
  lines: [`${head}: ${first}`, ...rest],
})

/** Null if the host is not on this machine. One host's failure does not hold up the others. */
const actOn = async (host: Host, action: Action, env: Env): Promise<Report | null> => {
  const user = userFor(host, env)
  let head = host.title
  try {
    const version = await versionOf(user)
    if (version === null) return null
    head = `${host.title} ${version}`.trim()
    return headed(head, await action({ host, user, version, root: ROOT }))
  } catch (error) {
    return headed(head, { ok: false, lines: [messageOf(error)] })
  }
}

const checkMachine = (env: Env): Report => {
  const problems = [
    ...readHostSettings({}, env).problems,
    ...readNotifySettings(readMachineSettings(env).settings).problems,
    ...shellRivals(homeFolder(env)).map(
      ({ name, file }) => `${file} starts ${name}, which also resumes sessions. Remove it there.`,
    ),
  ]
  const ok = problems.length === 0
  const lines = [ok ? 'no problem in its settings' : 'needs attention', ...problems]
  return headed(`turnkeeper ${manifest.version}`, { ok, lines })
}

export const run: Run = async (args, { env, print }) => {
  const { values, positionals } = parse(args, OPTIONS)
  if (values.remove && values.check) throw new UsageError('give --remove or --check, not both')
  const action = values.remove ? remove : values.check ? check : install
  const named = [...new Set(positionals.map(hostNamed))]

  const outcomes: boolean[] = []
  const show = ({ ok, lines }: Report): void => {
    outcomes.push(ok)
    print(lines.map(plainLine).join('\n  '))
  }
  for (const host of named.length > 0 ? named : HOSTS) {
    const report = await actOn(host, action, env)
    if (report) show(report)
    else if (named.length > 0) {
      show({ ok: false, lines: [`${host.title}: \`${host.name}\` is not on the PATH`] })
    }
  }
  if (outcomes.length === 0) {
    show({ ok: false, lines: [`None of ${NAMES.join(', ')} is on the PATH.`] })
  }
  if (values.check) show(checkMachine(env))
  return outcomes.every(Boolean) ? 0 : 1
}
