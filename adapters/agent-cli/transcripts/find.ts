import { readdir, stat } from 'node:fs/promises'
import path from 'node:path'
import { claudeFolder } from '../claude/settings.ts'
import { codexFolder } from '../codex/settings.ts'
import { codexFiles } from '../codex/transcript-files.ts'
import { userOf, type Env, type User } from '../settings.ts'
import { SESSION_ID } from './entry.ts'

/** The paths at which a session may be. */
const PLACES = {
  // A long project path is cut and hashed, so every project's folder is looked in.
  claude: async (user: User, id: string) => {
    const root = path.join(claudeFolder(user), 'projects')
    const projects = await readdir(root).catch(() => [])
    return projects.map((project) => path.join(root, project, `${id}.jsonl`))
  },
  codex: (user: User, id: string) => codexFiles(codexFolder(user), id),
}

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
  cli: 'claude' | 'codex',
  sessionId: string,
  env: Env = process.env,
): Promise<string | null> => {
  if (!SESSION_ID.test(sessionId)) return null
  const found = await Promise.all((await PLACES[cli](userOf(env), sessionId)).map(existing))
  return found.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)[0]?.file ?? null
}
