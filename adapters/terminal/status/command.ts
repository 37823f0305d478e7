import * as O from 'fp-ts/lib/Option.js'
import { formatTime, parseDuration, parsePastTime, plainLine } from '../../../ports/host.ts'
import { sessionFolders } from '../../agent-cli/index.ts'
import { homeFolder, machineFolder } from '../../node/index.ts'
import { parse, UsageError, type Run, type Terminal } from '../command.ts'
import { agentsSince, type Agent } from './agents.ts'
import { screenOf } from './screen.ts'
import { gaugesOf } from './usage.ts'

export const help = `Shows each plan's usage, and lists every agent, those that need you first.

Usage: turnkeeper [status] [OPTIONS]

It covers every agent that has turnkeeper installed, and any session of Claude
Code, Codex or pi. It only reads, and calls no model.

Options:
  --since TIME  How far back to look: 90m, 3d, yesterday, 8am or 2027-01-02
                (default: 24h). A wait is listed however old it is
  --json        Print an array of agents, and nothing else
  --watch       Keep it up to date, until Ctrl+C`

const OPTIONS = {
  json: { type: 'boolean' },
  watch: { type: 'boolean' },
  since: { type: 'string' },
} as const

const DAY = 86_400_000
const REFRESH_MS = 2000
const CLEAR = '\x1b[H\x1b[J'

const sinceIn = (text: string | undefined, { clock }: Terminal): number => {
  if (text === undefined) return clock.now() - DAY
  const span = O.toNullable(parseDuration(text.replace(/ ago\s*$/i, '')))
  const at = span === null ? parsePastTime(text, clock.now(), clock.zone()) : clock.now() - span
  if (at !== null) return at
  throw new UsageError(`--since takes 90m, 3d, yesterday, 8am or 2027-01-02, not '${text}'`)
}

const FIELDS: (keyof Agent)[] = [
  'id',
  'host',
  'cwd',
  'provider',
  'model',
  'state',
  'task',
  'resumeAt',
  'detail',
  'at',
  'session',
]

/** JSON leaves some characters bare that a terminal obeys. */
const jsonOf = (agents: readonly Agent[]): string =>
  JSON.stringify(agents, FIELDS).replace(
    /[\p{Cc}\p{Bidi_Control}]/gu,
    (char) => `\\u${char.charCodeAt(0).toString(16).padStart(4, '0')}`,
  )

const nothingSince = (since: number, { clock, env }: Terminal): readonly string[] => [
  `No agent has been active since ${formatTime(since, clock.now(), clock.zone())}; --since looks further back. Looked in:`,
  ...[machineFolder('state', env), ...sessionFolders(env)].map((each) => `  ${plainLine(each)}`),
]

const linesOf = async (
  since: number,
  json: boolean,
  terminal: Terminal,
): Promise<readonly string[]> => {
  const { clock, env, bold, stream } = terminal
  const { agents, ids } = await agentsSince(since, terminal)
  if (json) return [jsonOf(agents)]
  const width = (stream('stdout').isTTY && stream('stdout').columns) || Infinity
  const view = { now: clock.now(), zone: clock.zone(), home: homeFolder(env), width, bold, ids }
  const screen = screenOf(await gaugesOf(agents, terminal), agents, view)
  return agents.length > 0 ? screen : [...screen, ...nothingSince(since, terminal)]
}

/** Shows each change until the reader leaves. A terminal is redrawn, and a pipe is added to. */
const watch = async (
  look: (terminal: Terminal) => Promise<readonly string[]>,
  redraw: boolean,
  terminal: Terminal,
) => {
  const stdout = terminal.stream('stdout')
  const warned = new Set<string>()
  const warn = (text: string): void => {
    if (!warned.has(text)) terminal.warn(text)
    warned.add(text)
  }
  let shown: string | undefined
  const reader = new AbortController()
  stdout.once('error', () => reader.abort())
  while (!reader.signal.aborted) {
    const lines = await look({ ...terminal, warn })
    const text = (redraw ? lines.slice(0, (stdout.rows || Infinity) - 1) : lines).join('\n')
    if (text !== shown) terminal.print(redraw ? CLEAR + text : text)
    shown = text
    await new Promise<void>((resolve) => terminal.clock.after(REFRESH_MS, resolve))
  }
}

export const run: Run = async (args, terminal) => {
  const { values, positionals } = parse(args, OPTIONS)
  if (positionals.length > 0)
    throw new UsageError('status takes no id; try `turnkeeper explain ID`')
  const { json = false } = values
  const look = (on: Terminal) => linesOf(sinceIn(values.since, on), json, on)
  if (values.watch) await watch(look, !json && terminal.stream('stdout').isTTY === true, terminal)
  else terminal.print((await look(terminal)).join('\n'))
  return 0
}
