import { readdir, stat } from 'node:fs/promises'
import { homedir } from 'node:os'
import path from 'node:path'
import type { TranscriptCli } from './entry.ts'

interface Layout {
  /** The variable that moves the CLI's folder. */
  readonly variable: string
  /** That folder's name in the home directory. */
  readonly folder: string
  /** The paths at which a session may be. */
  readonly candidates: (root: string, id: string) => Promise<readonly string[]>
}

const pathsIn = async (folder: string, recursive: boolean): Promise<readonly string[]> => {
  const names = await readdir(folder, { recursive }).catch(() => [])
  return names.map((name) => path.join(folder, name))
}

const LAYOUTS: Readonly<Record<TranscriptCli, Layout>> = {
  claude: {
    variable: 'CLAUDE_CONFIG_DIR',
    folder: '.claude',
    // A long project path is cut and hashed, so its folder's name cannot be worked out.
    candidates: async (root, id) => {
      const projects = await pathsIn(path.join(root, 'projects'), false)
      return projects.map((project) => path.join(project, `${id}.jsonl`))
    },
  },
  codex: {
    variable: 'CODEX_HOME',
    folder: '.codex',
    candidates: async (root, id) => {
      const live = await pathsIn(path.join(root, 'sessions'), true)
      const archived = await pathsIn(path.join(root, 'archived_sessions'), true)
      return [...live, ...archived].filter((file) => file.endsWith(`-${id}.jsonl`))
    },
  },
}

export const SESSION_ID = /^[\da-f]{8}(-[\da-f]{4}){3}-[\da-f]{12}$/i

const existing = (file: string) =>
  stat(file).then(
    ({ mtimeMs }) => [{ file, mtimeMs }],
    () => [],
  )

/**
 * The path of a session's transcript, or null. Of several copies, the one written last. `env` is
 * the environment that the CLI ran in, which may move its folder.
 */
export const findTranscript = async (
  cli: TranscriptCli,
  sessionId: string,
  env: Readonly<Record<string, string | undefined>> = process.env,
): Promise<string | null> => {
  if (!SESSION_ID.test(sessionId)) return null
  const { variable, folder, candidates } = LAYOUTS[cli]
  const root = env[variable] || path.join(env.HOME || homedir(), folder)
  const found = await Promise.all((await candidates(root, sessionId)).map(existing))
  return found.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)[0]?.file ?? null
}
