import type { Conversation } from '../../../core/public.ts'
import { reachesOwnEndpoint, readTranscript } from '../../agent-cli/index.ts'
import type { Terminal } from '../command.ts'
import type { Input } from '../input.ts'

/** What a recap needs of a transcript. */
export interface Session {
  readonly conversation: Conversation
  /** Its CLI is known to lead elsewhere now, or it does not say where it led. */
  readonly rerouted: boolean
}

/** `trusted`: the user has said who may read it, so its own endpoint does not matter. */
export const sessionIn = async (
  { lines }: Input,
  { clock, env }: Terminal,
  trusted: boolean,
  exchanges: number,
): Promise<Session> => {
  // The zone and the time only date the last turn's ending, which a recap does not use.
  const options = { zone: 'UTC', writtenAt: clock.now(), exchanges }
  const transcript = await readTranscript(lines, options)
  if (!transcript) throw new Error('is not a Claude Code or Codex transcript')

  const { cli, model, cwd, title, conversation: items } = transcript
  return {
    conversation: { provider: cli, model, cwd, title, items },
    rerouted: !trusted && !(await reachesOwnEndpoint(lines, env)),
  }
}
