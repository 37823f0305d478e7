import { stat } from 'node:fs/promises'
import { TRANSCRIPTS, type Transcripts } from '../clis.ts'
import { userOf, type Env } from '../settings.ts'
import { SESSION_ID } from './entry.ts'

const existing = (file: string) =>
  stat(file).then(
    ({ mtimeMs }) => [{ file, mtimeMs }],
    () => [],
  )

export const findIn = async (
  { folder, files }: Transcripts,
  id: string,
  env: Env,
): Promise<string | null> => {
  if (!SESSION_ID.test(id)) return null
  const found = await Promise.all((await files(folder(userOf(env)), id)).map(existing))
  return found.flat().sort((a, b) => b.mtimeMs - a.mtimeMs)[0]?.file ?? null
}

/**
 * The path of a session's transcript, or null. Of several copies, the one written last. `env` is
 * the environment that the CLI ran in, which may move its folder.
 */
export const findTranscript = (
  cli: 'claude' | 'codex',
  sessionId: string,
  env: Readonly<Record<string, string | undefined>> = process.env,
): Promise<string | null> => findIn(TRANSCRIPTS[cli], sessionId, env)
