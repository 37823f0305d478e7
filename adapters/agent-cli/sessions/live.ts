// A transcript cannot show whether its process lives, so this looks at what else the CLIs leave.
import { existsSync, readFileSync, readlinkSync } from 'node:fs'
import { uptime } from 'node:os'
import path from 'node:path'
import * as O from 'fp-ts/lib/Option.js'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { processStart } from '../../node/index.ts'
import { claudeFolder } from '../claude/settings.ts'
import { openCodexThreads } from '../codex/open-threads.ts'
import { realFolder, userOf, type Env, type User } from '../settings.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import type { TranscriptCli } from '../transcripts/entry.ts'
import { namesIn } from './files.ts'

/** `open`: a process has the session, and does not say what it is doing. */
export type Presence = 'busy' | 'idle' | 'asking' | 'open' | 'gone'

/** A session, and its last record's time in epoch milliseconds. */
export interface Sought {
  readonly cli: TranscriptCli
  readonly id: string
  readonly cwd: string | undefined
  readonly activeAt: number
}

const attempt = <A>(read: () => A): A | undefined => O.toUndefined(O.tryCatch(read))
const textIn = (file: string): string => attempt(() => readFileSync(file, 'utf8')) ?? ''

const HAS_PROC = process.platform === 'linux'
const TICK_MS = 10

/** In ticks since boot. Undefined for a process that has ended. */
const startOf = (pid: number | string): string | undefined => attempt(() => processStart(pid))

const Registered = t.type({
  pid: t.number,
  sessionId: t.string,
  procStart: maybe(t.string),
  status: maybe(t.string),
})

const lives = ({ pid, procStart }: t.TypeOf<typeof Registered>): boolean => {
  if (!HAS_PROC) return attempt(() => process.kill(pid, 0)) === true
  const start = startOf(pid)
  return start !== undefined && start === (procStart ?? start)
}

const STATUSES = new Map<string | undefined, Presence>([
  ['busy', 'busy'],
  ['idle', 'idle'],
  ['waiting', 'asking'],
])

/** Each process of Claude Code has a file that names its session. */
const inClaude = (user: User, id: string): Presence | undefined => {
  const folder = path.join(claudeFolder(user), 'sessions')
  if (!existsSync(folder)) return undefined
  const own = namesIn(folder)
    .filter((name) => /^\d+\.json$/.test(name))
    .map((name) => decoded(Registered, jsonIn(textIn(path.join(folder, name)))))
    .find((each) => each?.sessionId === id && lives(each))
  return own ? (STATUSES.get(own.status) ?? 'open') : 'gone'
}

const inCodex = ({ env }: User, id: string): Presence | undefined => {
  const threads = attempt(() => openCodexThreads(env, id))
  if (threads?.length === 0) return 'gone'
  return threads?.[0]?.holder === undefined ? undefined : 'open'
}

const OWN_RECORDS: Partial<Record<TranscriptCli, typeof inClaude>> = {
  claude: inClaude,
  codex: inCodex,
}

/** A process of that CLI works in the session's folder, and is old enough to have written to it. */
const worksInFolder = ({ cli, cwd, activeAt }: Sought): boolean => {
  const program = new RegExp(`(^|/)(${cli}(\\.exe|\\.js)?$|${cli}-coding-agent/)`)
  const bootedAt = Date.now() - uptime() * 1000
  const folder = cwd && realFolder(cwd)
  return namesIn('/proc').some(
    (pid) =>
      /^\d+$/.test(pid) &&
      textIn(`/proc/${pid}/cmdline`)
        .split('\0', 2)
        .some((word) => program.test(word.trim())) &&
      attempt(() => readlinkSync(`/proc/${pid}/cwd`)) === folder &&
      bootedAt + Number(startOf(pid)) * TICK_MS <= activeAt,
  )
}

/** Where processes cannot be looked at, a session written to this lately is taken to be open. */
const LATELY_MS = 10 * 60_000

/** Whether a process on this machine has a session open, and what it is doing. Starts nothing. */
export const presenceOf = (session: Sought, env: Env): Presence => {
  const recorded = OWN_RECORDS[session.cli]?.(userOf(env), session.id)
  if (recorded) return recorded
  const open = HAS_PROC ? worksInFolder(session) : Date.now() - session.activeAt < LATELY_MS
  return open ? 'open' : 'gone'
}
