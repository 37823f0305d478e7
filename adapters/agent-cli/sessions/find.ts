// Finding a session by its id or its folder, whichever CLI has it, and how to open it.
import path from 'node:path'
import { createClient, opencodeSessions, opencodeWrittenAt } from '../opencode/sessions.ts'
import { realFolder, userOf, type Env } from '../settings.ts'
import type { TranscriptCli } from '../transcripts/entry.ts'
import { findTranscript } from '../transcripts/find.ts'
import { headerOf, listOthers, listSessions, type StoredSession } from './files.ts'

const OPENCODE_ID = /^ses_\w{26}$/

const inOpencode = async (env: Env, cwd: string) =>
  (await opencodeSessions(createClient(env, cwd)).catch(() => [])).map(
    ({ id, updated, directory }) => {
      const session: StoredSession = { cli: 'opencode', id, file: null, writtenAt: updated }
      return { session, directory }
    },
  )

/** A Codex thread that was rewound has several files, and the last written may be one it left. */
const current = async (session: StoredSession, env: Env): Promise<StoredSession> =>
  session.cli === 'codex'
    ? { ...session, file: (await findTranscript('codex', session.id, env)) ?? session.file }
    : session

/** The sessions whose id starts so. OpenCode lists only those of the project that holds `cwd`. */
export const findSessions = async (
  prefix: string,
  env: Env,
  cwd: string,
): Promise<readonly StoredSession[]> => {
  if (!/^\w[\w.-]*$/.test(prefix)) return []
  if (OPENCODE_ID.test(prefix)) return [{ cli: 'opencode', id: prefix, file: null, writtenAt: 0 }]
  if (prefix.startsWith('ses_'))
    return (await inOpencode(env, cwd))
      .map(({ session }) => session)
      .filter(({ id }) => id.startsWith(prefix))

  const listed = listSessions(env, { prefix })
  const found = listed.length > 0 ? listed : listOthers(env, prefix)
  const [only, ...more] = found
  return only && more.length === 0 ? [await current(only, env)] : found
}

/** Claude Code names a project's folder after its path, cut at this length. */
const LONGEST_PROJECT = 200

const beganIn = ({ cli, file }: StoredSession, folder: string): boolean => {
  if (file === null) return false
  const project = folder.replace(/[^a-z\d]/gi, '-').slice(0, LONGEST_PROJECT)
  const named = path.basename(path.dirname(file)).slice(0, LONGEST_PROJECT) === project
  if (cli === 'claude' && !named) return false
  const { cwd, subagent } = headerOf(file)
  return !subagent && (cwd === undefined ? named : realFolder(cwd) === folder)
}

/** The sessions that began in a folder, the last written first. */
export async function* sessionsIn(cwd: string, env: Env): AsyncGenerator<StoredSession, void> {
  const folder = realFolder(cwd)
  // Asking OpenCode takes seconds, so it is asked only if it may have something newer.
  const bound = opencodeWrittenAt(userOf(env))
  let opencode: readonly StoredSession[] | undefined
  for (const session of [...listSessions(env), null]) {
    if (session && !beganIn(session, folder)) continue
    const writtenAt = session?.writtenAt ?? 0
    if (bound > writtenAt)
      opencode ??= (await inOpencode(env, cwd))
        .flatMap((each) => (realFolder(each.directory) === folder ? [each.session] : []))
        .sort((a, b) => b.writtenAt - a.writtenAt)
    yield* opencode?.filter((each) => each.writtenAt > writtenAt) ?? []
    opencode = opencode?.filter((each) => each.writtenAt <= writtenAt)
    if (session) yield await current(session, env)
  }
}

const RESUME: Readonly<Record<TranscriptCli, string>> = {
  claude: '--resume',
  codex: 'resume',
  opencode: '--session',
  pi: '--session',
}

/** The command that opens a session in its CLI's own interface, when run in the session's folder. */
export const interactiveCommand = (session: StoredSession): readonly [string, ...string[]] => {
  const { cli, id, file } = session
  return [cli, RESUME[cli], (cli === 'pi' && file) || id]
}
