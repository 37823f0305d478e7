// pi's reader, for an extension, which has the session's entries in memory.
import type { Item, Turn } from '../../../core/public.ts'
import { itemsOf } from '../transcripts/items.ts'
import { tailOf } from '../transcripts/tail.ts'
import type { Message } from './messages.ts'
import { fromMessage, piTranscript } from './transcript.ts'

/** The conversation that some of pi's messages hold. */
export const piItems = (messages: readonly Message[]): readonly Item[] =>
  itemsOf(messages.flatMap(fromMessage))

/** The last turn among the entries of a branch, oldest first. Undefined if they hold none. */
export const piTurn = (
  branch: readonly unknown[],
  context: Pick<Turn, 'endedAt' | 'zone' | 'provider'>,
): Turn | undefined =>
  tailOf(
    branch.flatMap((entry) => piTranscript(entry) ?? []),
    context,
    false,
  )?.turn
