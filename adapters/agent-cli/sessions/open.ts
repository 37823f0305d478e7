import type { TranscriptCli } from '../transcripts/entry.ts'
import type { StoredSession } from './files.ts'

const RESUME: Readonly<Record<TranscriptCli, string>> = {
  claude: '--resume',
  codex: 'resume',
  opencode: '--session',
  pi: '--session',
}

/** The command that opens a session in its CLI's own interface, when run in the session's folder. */
export const interactiveCommand = ({
  cli,
  id,
  file,
}: StoredSession): readonly [string, ...string[]] => [
  cli,
  RESUME[cli],
  (cli === 'pi' && file) || id,
]
