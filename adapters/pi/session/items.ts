// pi's messages, in core's terms.
import * as t from 'io-ts'
import type { Item } from '../../../core/index.ts'
import type { Message } from './messages.ts'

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
