// The messages in pi's session entries.
import * as t from 'io-ts'
import { textsOf } from '../transcripts/decode.ts'

/** The custom types that turnkeeper's extension writes, and that bear on how a turn ended. */
export const PI_MARKS = {
  prompt: 'autoresume',
  quit: 'turnkeeper.quit-mid-turn',
  handedBack: 'turnkeeper.handed-back',
} as const

const Content = t.union([t.string, t.UnknownArray])

const Assistant = t.intersection([
  t.type({ role: t.literal('assistant'), content: t.UnknownArray }),
  t.partial({
    provider: t.string,
    model: t.string,
    stopReason: t.string,
    rawStopReason: t.unknown,
    errorMessage: t.union([t.string, t.null]),
    usage: t.unknown,
  }),
])

/** A message as pi stores it. */
export const Message = t.union([
  Assistant,
  t.type({ role: t.literal('user'), content: Content }),
  t.type({ role: t.literal('toolResult'), toolCallId: t.string, isError: t.boolean }),
])

const MessageEntry = t.type({ type: t.literal('message'), message: Message })
const PromptEntry = t.type({
  type: t.literal('custom_message'),
  customType: t.literal(PI_MARKS.prompt),
  content: Content,
})

/** `prompt` is the message with which we resumed. */
export type Message =
  t.TypeOf<typeof Message> | { readonly role: 'prompt'; readonly content: string | unknown[] }

/** What pi writes for a request that was aborted before any reply. */
export const isEmptyAbort = (entry: unknown): boolean =>
  MessageEntry.is(entry) &&
  entry.message.role === 'assistant' &&
  entry.message.stopReason === 'aborted' &&
  entry.message.content.length === 0

/** The message in an entry, if it moves the conversation on. Shell output and notes do not. */
export const messageIn = (entry: unknown): Message | null => {
  if (MessageEntry.is(entry)) return isEmptyAbort(entry) ? null : entry.message
  return PromptEntry.is(entry) ? { role: 'prompt', content: entry.content } : null
}

const Billed = t.type({ usage: t.type({ output: t.number }) })

/** A bridge to another agent can pass off that agent's notice as a reply, but bills no output. */
export const isModelReply = (message: unknown): boolean =>
  Billed.is(message) && message.usage.output > 0

/** The text blocks of a message's content, joined. */
export const textOf = (content: unknown): string => textsOf(content).join('\n')
