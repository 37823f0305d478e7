// How a session stands now: its transcript, corrected by whether a process still works on it.
import { endingOf, type Conversation, type Ending } from '../../core/public.ts'
import { presenceOf, readTranscript, sessionHeader, withOpening } from '../agent-cli/index.ts'
import type { Presence, Transcript, TranscriptOptions } from '../agent-cli/index.ts'
import type { Terminal } from './command.ts'
import type { Input } from './input.ts'

/** How the last turn ended, unless it is still going on. */
export type Present = Ending | { readonly kind: 'running' }

/** Looking at processes is slow, so it is done only when the answer matters. */
export const presenceIn = (
  { cli, cwd, turn }: Transcript,
  { id, file, presence }: Input,
  env: Terminal['env'],
): Presence => {
  if (presence || id === undefined) return presence ?? 'gone'
  const folder = cwd ?? (file ? sessionHeader(file).cwd : undefined)
  return presenceOf({ cli, id, cwd: folder, activeAt: turn.endedAt }, env)
}

export const presentOf = (transcript: Transcript, input: Input, env: Terminal['env']): Present => {
  const { turn } = transcript
  const ending = endingOf(turn)
  const unended = turn.outcome.kind === 'open' || turn.outcome.kind === 'unknown'
  if (!unended || ending.kind === 'awaiting-user') return ending
  const presence = presenceIn(transcript, input, env)
  if (presence === 'asking') return { kind: 'awaiting-user' }
  const running = presence === 'busy' || (presence === 'open' && ending.kind !== 'finished')
  return running ? { kind: 'running' } : ending
}

/** How much of a session to read. */
type Extent = Omit<TranscriptOptions, 'zone' | 'writtenAt'>

/** The last exchanges of a session, with its first request, and how it stands. */
export interface Standing {
  readonly transcript: Transcript
  readonly ending: Present
}

/** Null if the input holds no turn. */
export const standingIn = async (
  input: Input,
  { clock, env }: Terminal,
  extent: Extent,
): Promise<Standing | null> => {
  const options = { ...extent, zone: clock.zone(), writtenAt: input.writtenAt ?? clock.now() }
  const tail = await readTranscript(input.lines, options)
  if (!tail) return null
  const transcript = input.file ? await withOpening(tail, input.file, options) : tail
  return { transcript, ending: presentOf(transcript, input, env) }
}

/** The same, as a recap or a brief needs it. */
export const conversationIn = async (
  input: Input,
  terminal: Terminal,
  extent: Extent,
): Promise<Conversation> => {
  const standing = await standingIn(input, terminal, extent)
  if (!standing) throw new Error('is not a session of Claude Code, Codex, OpenCode or pi')
  const { transcript, ending } = standing
  const { cli, model, cwd, title, turn, conversation: items } = transcript
  const state =
    ending.kind === 'running'
      ? { running: true }
      : { ending: { ...ending, at: turn.endedAt }, awaitingUser: ending.kind === 'awaiting-user' }
  return { provider: cli, model, cwd, title, items, ...state }
}
