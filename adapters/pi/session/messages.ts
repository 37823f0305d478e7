// pi's session entries, in core's terms.
import * as t from 'io-ts'
import type { Item } from '../../../core/index.ts'
import { ENTRY } from '../names.ts'
import type { Entry } from '../pi.ts'

const Content = t.union([t.string, t.UnknownArray])
const Text = t.type({ type: t.literal('text'), text: t.string })
const Thinking = t.type({ type: t.literal('thinking') })
const ToolCall = t.type({ type: t.literal('toolCall'), name: t.string })

const Assistant = t.intersection([
  t.type({ role: t.literal('assistant'), content: Content }),
  t.partial({
    provider: t.string,
    model: t.string,
    stopReason: t.string,
    rawStopReason: t.unknown,
    errorMessage: t.union([t.string, t.null]),
  }),
])

const Message = t.union([
  Assistant,
  t.type({ role: t.literal('user'), content: Content }),
  t.type({ role: t.literal('toolResult'), toolName: t.string, isError: t.unknown }),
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

const blocksOf = (content: t.TypeOf<typeof Content>): readonly unknown[] =>
  typeof content === 'string' ? [{ type: 'text', text: content }] : content

const assistantItems = (block: unknown): readonly Item[] => {
  if (Text.is(block)) return [{ kind: 'assistant', text: block.text }]
  if (ToolCall.is(block)) return [{ kind: 'tool', name: block.name, status: 'running' }]
  return Thinking.is(block) ? [{ kind: 'thought' }] : []
}

export const itemsIn = (entry: Entry): readonly Item[] => {
  const message = messageIn(entry)
  switch (message?.role) {
    case undefined:
      return []
    case 'assistant':
      return blocksOf(message.content).flatMap(assistantItems)
    case 'toolResult': {
      const status = message.isError === true ? 'failed' : 'completed'
      return [{ kind: 'tool', name: message.toolName, status }]
    }
    case 'user':
    case 'prompt': {
      const texts = blocksOf(message.content).filter(Text.is)
      return [{ kind: 'user', text: texts.map(({ text }) => text).join('\n') }]
    }
  }
}
