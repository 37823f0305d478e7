// A live session's messages, as OpenCode gives them to a plugin.
import * as t from 'io-ts'
import type { Item, Turn } from '../../../core/public.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import { readTranscript, type TranscriptOptions } from '../transcripts/read.ts'
import { opencodeTranscript } from './transcript.ts'

const Cache = t.type({ read: t.number, write: t.number })

const Info = t.type({
  // 1.x has `role`, and 2.x `type`.
  role: maybe(t.string),
  type: maybe(t.string),
  time: t.type({ created: t.number }),
  tokens: maybe(t.type({ input: t.number, output: t.number, cache: Cache })),
})

const infoOf = (message: unknown) =>
  decoded(Info, t.UnknownRecord.is(message) && (message.info ?? message))

/** What the messages of an OpenCode session say. */
export interface OpencodeMessages {
  readonly turn: Turn
  readonly conversation: readonly Item[]
  /** The size of the context at the last response. */
  readonly tokens: number
  /** The first message begun after a time: a prompt's text, '' for a response, or null for none. */
  readonly firstAfter: (at: number) => string | null
}

/** Reads the messages of a session of 1.x or 2.x, given oldest first. */
export const readOpencodeMessages = async (
  messages: readonly unknown[],
  options: TranscriptOptions,
): Promise<OpencodeMessages> => {
  const lines = messages.map((message) => JSON.stringify(message)).reverse()
  const transcript = await readTranscript(lines, options)
  const { zone, writtenAt: endedAt } = options
  const sizes = messages
    .flatMap((message) => infoOf(message)?.tokens ?? [])
    .map(({ input, output, cache }) => input + output + cache.read + cache.write)
  return {
    turn: {
      ...(transcript?.turn ?? { items: [], outcome: { kind: 'unknown' }, endedAt, zone }),
      // OpenCode never files a provider's error as a reply.
      modelReplied: true,
    },
    conversation: transcript?.conversation ?? [],
    tokens: sizes.findLast(Boolean) ?? 0,
    firstAfter: (at) => {
      const next = messages.find((message) => {
        const { role, type = role, time } = infoOf(message) ?? {}
        return time && time.created > at && (type === 'user' || type === 'assistant')
      })
      if (!next) return null
      const [entry] = opencodeTranscript(next) ?? []
      return entry?.kind === 'user' ? entry.text : ''
    },
  }
}
