// The sessions that the CLIs keep in files. Thousands are listed at each look, so calls are
// synchronous: a promise for each file would cost several times as much as the look itself.
import { closeSync, openSync, readdirSync, readSync, statSync } from 'node:fs'
import path from 'node:path'
import * as O from 'fp-ts/lib/Option.js'
import { jsonIn } from '../../../ports/host.ts'
import { claudeFolder } from '../claude/settings.ts'
import { codexFolder } from '../codex/settings.ts'
import { userOf, type Env, type User } from '../settings.ts'
import type { TranscriptCli } from '../transcripts/entry.ts'

/** A session that a CLI has stored. */
export interface StoredSession {
  readonly cli: TranscriptCli
  readonly id: string
  /** Null for OpenCode, which has a database. */
  readonly file: string | null
  /** In epoch milliseconds. */
  readonly writtenAt: number
}

interface Layout {
  readonly cli: TranscriptCli
  readonly folder: (user: User) => string
  /** How many levels of folders to look into. */
  readonly depth: number
  /** Captures the session's id in a file's name. */
  readonly name: RegExp
}

/** pi expands a leading `~` in its variables. */
const fromHome = (folder: string, home: string): string => folder.replace(/^~(?=[\\/])/, () => home)

/** Where pi keeps a user's settings, and by default the sessions. */
export const piFolder = ({ env, home }: User): string =>
  fromHome(env.PI_CODING_AGENT_DIR || path.join(home, '.pi/agent'), home)

const piSessions = (user: User): string =>
  fromHome(user.env.PI_CODING_AGENT_SESSION_DIR || path.join(piFolder(user), 'sessions'), user.home)

const claudeProjects = (user: User) => path.join(claudeFolder(user), 'projects')
const inCodex = (name: string) => (user: User) => path.join(codexFolder(user), name)

const ROLLOUT = /^rollout-.*?([\da-f]{8}-[\da-f-]{27})(?:_[\da-f-]{36})?\.jsonl(?:\.zst)?$/

const CURRENT: readonly Layout[] = [
  { cli: 'claude', folder: claudeProjects, depth: 1, name: /^([\da-f-]{36})\.jsonl$/ },
  { cli: 'codex', folder: inCodex('sessions'), depth: 3, name: ROLLOUT },
  { cli: 'pi', folder: piSessions, depth: 1, name: /^[^_]+_(.+)\.jsonl$/ },
]

/** Subagents and archived threads are found only by their id. */
const OTHERS: readonly Layout[] = [
  { cli: 'claude', folder: claudeProjects, depth: 3, name: /^agent-(.+)\.jsonl$/ },
  { cli: 'codex', folder: inCodex('archived_sessions'), depth: 3, name: ROLLOUT },
]

/** Empty if the folder cannot be read. */
export const namesIn = (folder: string): readonly string[] =>
  O.toNullable(O.tryCatch(() => readdirSync(folder))) ?? []

/** Null for what is gone, or is no file: opening a pipe would block. */
const writtenAtOf = (file: string): number | null => {
  const stats = O.toNullable(O.tryCatch(() => statSync(file)))
  return stats?.isFile() ? Math.floor(stats.mtimeMs) : null
}

/** Which sessions to list. */
export interface SessionFilter {
  readonly prefix?: string
  /** In epoch milliseconds. */
  readonly since?: number
}

const listed = (
  layouts: readonly Layout[],
  env: Env,
  { prefix = '', since = 0 }: SessionFilter,
) => {
  const start = prefix.toLowerCase()
  const found: StoredSession[] = []
  const walk = (layout: Layout, folder: string, depth: number): void => {
    for (const name of namesIn(folder)) {
      const file = folder + path.sep + name
      const id = layout.name.exec(name)?.[1]
      if (id === undefined && depth > 0 && !name.endsWith('.jsonl')) walk(layout, file, depth - 1)
      if (id?.slice(0, start.length).toLowerCase() !== start) continue
      const writtenAt = writtenAtOf(file)
      if (writtenAt !== null && writtenAt >= since)
        found.push({ cli: layout.cli, id, file, writtenAt })
    }
  }
  for (const layout of layouts) walk(layout, layout.folder(userOf(env)), layout.depth)
  const seen = new Set<string>()
  return found
    .sort((a, b) => b.writtenAt - a.writtenAt)
    .filter(({ id }) => !seen.has(id) && seen.add(id))
}

/** The sessions of Claude Code, Codex and pi, each once, the last written first. */
export const listSessions = (env: Env, filter: SessionFilter = {}): readonly StoredSession[] =>
  listed(CURRENT, env, filter)

export const listOthers = (env: Env, prefix: string): readonly StoredSession[] =>
  listed(OTHERS, env, { prefix: prefix.replace(/^agent-/, '') })

/** Where `listSessions` looks. */
export const sessionFolders = (env: Env): readonly string[] =>
  CURRENT.map(({ folder }) => folder(userOf(env)))

/** The first bytes of a file, as text. Empty if it cannot be read. */
export const startOf = (file: string, length: number): string => {
  const descriptor = O.toNullable(O.tryCatch(() => openSync(file, 'r')))
  if (descriptor === null) return ''
  try {
    const bytes = Buffer.allocUnsafe(length)
    return bytes.toString('utf8', 0, readSync(descriptor, bytes))
  } finally {
    closeSync(descriptor)
  }
}

const HEADER_BYTES = 8192

/** What the start of a session's file says about it. */
export const headerOf = (file: string): { cwd: string | undefined; subagent: boolean } => {
  const start = startOf(file, HEADER_BYTES)
  const cwd = jsonIn(
    /"(?:cwd|runtime_workspace_roots)": ?\[?("(?:[^"\\]|\\.)*")/.exec(start)?.[1] ?? '',
  )
  return {
    cwd: typeof cwd === 'string' ? cwd : undefined,
    subagent: /"source": ?\{ ?"subagent"/.test(start),
  }
}
