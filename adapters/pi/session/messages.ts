// The messages in pi's session entries, and the same in core's terms.
import * as t from 'io-ts'
import type { Item } from '../../../core/public.ts'
import { ENTRY } from '../names.ts'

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

export const Message = t.union([
  Assistant,
  t.type({ role: t.literal('user'), content: Content }),
  t.type({ role: t.literal('toolResult'), toolCallId: t.string, isError: t.boolean }),
])

const MessageEntry = t.type({ type: t.literal('message'), message: Message })
const PromptEntry = t.type({
  type: t.literal('custom_message'),
  customType: t.literal(ENTRY.prompt),
  content: Content,
})

/** `prompt` is the message with which we resumed. */
export type Message =
  t.TypeOf<typeof Message> | { readonly role: 'prompt'; readonly content: t.TypeOf<typeof Content> }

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

const Text = t.type({ type: t.literal('text'), text: t.string })
const Thinking = t.type({ type: t.literal('thinking') })
const ToolCall = t.type({ type: t.literal('toolCall'), id: t.string, name: t.string })
const FileChange = t.type({
  name: t.keyof({ write: null, edit: null }),
  arguments: t.type({ path: t.string }),
})

/** Leaves out the `@file` arguments and skills that pi pastes in. A file may itself hold the tags. */
const asTyped = (text: string): string => {
  const start = text.search(/<(file|skill) name="/)
  const end = Math.max(text.lastIndexOf('</file>'), text.lastIndexOf('</skill>'))
  if (start < 0 || end < start) return text
  return text.slice(0, start) + text.slice(text.indexOf('>', end) + 1).trimStart()
}

export const textOf = (content: string | readonly unknown[]): string =>
  typeof content === 'string'
    ? content
    : content.flatMap((block) => (Text.is(block) ? [block.text] : [])).join('\n')

export const itemsOf = (messages: readonly Message[]): readonly Item[] => {
  const results = new Map<string, 'failed' | 'completed'>()
  for (const message of messages)
    if (message.role === 'toolResult')
      results.set(message.toolCallId, message.isError ? 'failed' : 'completed')

  const itemsIn = (block: unknown): readonly Item[] => {
    if (Text.is(block)) return [{ kind: 'assistant', text: block.text }]
    if (!ToolCall.is(block)) return Thinking.is(block) ? [{ kind: 'thought' }] : []
    const files = FileChange.is(block) ? [block.arguments.path] : []
    return [{ kind: 'tool', name: block.name, status: results.get(block.id) ?? 'running', files }]
  }

  return messages.flatMap((message): readonly Item[] => {
    if (message.role === 'toolResult') return []
    if (message.role !== 'assistant')
      return [{ kind: 'user', text: asTyped(textOf(message.content)) }]
    const items = message.content.flatMap(itemsIn)
    const error = message.stopReason === 'error' && message.errorMessage
    return error ? [...items, { kind: 'error', text: error }] : items
  })
}
