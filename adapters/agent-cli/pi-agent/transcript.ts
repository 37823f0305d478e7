import * as t from 'io-ts'
import type { Item, Turn } from '../../../core/public.ts'
import { blocksOf, firstOf, maybe, tagged, when } from '../transcripts/decode.ts'
import { failed, noted, said, stands, type Entry } from '../transcripts/entry.ts'
import { itemsOf } from '../transcripts/items.ts'
import { tailOf } from '../transcripts/tail.ts'
import { isEmptyAbort, isModelReply, messageIn, PI_MARKS, textOf } from './messages.ts'
import type { Message } from './messages.ts'

/** Leaves out the `@file` arguments and skills that pi pastes in. A file may itself hold the tags. */
const asTyped = (text: string): string => {
  const start = text.search(/<(file|skill) name="/)
  const end = Math.max(text.lastIndexOf('</file>'), text.lastIndexOf('</skill>'))
  if (start < 0 || end < start) return text
  const typed = text.slice(0, start) + text.slice(text.indexOf('>', end) + 1).trimStart()
  const skill = /^<skill name="([^"]+)"/.exec(text)?.[1]
  return typed === '' && skill ? `/skill:${skill}` : typed
}

const Call = tagged('toolCall', {
  id: t.string,
  name: t.string,
  arguments: maybe(t.type({ path: t.string })),
})

const replyBlock = firstOf(
  when(tagged('text', { text: t.string }), ({ text }) => said('assistant', text)),
  when(tagged('thinking', {}), () => [{ kind: 'thought' }]),
  when(Call, ({ id, name, arguments: input }) => [
    { kind: 'call', id, name, files: input && /^(write|edit)$/.test(name) ? [input.path] : [] },
  ]),
)

type Reply = Extract<Message, { role: 'assistant' }>

const endOf = (reply: Reply): readonly Entry[] => {
  const { stopReason, rawStopReason, errorMessage } = reply
  if (stopReason === 'error') return failed(errorMessage ?? '')
  if (stopReason === 'aborted') return [stands('cancelled')]
  if (stopReason === 'length' || rawStopReason === 'pause_turn') return [stands('truncated')]
  return [stands(stopReason === 'toolUse' ? 'open' : 'completed')]
}

/** Translates one of pi's messages. */
const fromMessage = (message: Message): readonly Entry[] => {
  switch (message.role) {
    case 'user':
      return [{ kind: 'user', text: asTyped(textOf(message.content)) }, stands('open')]
    case 'prompt':
      return [{ kind: 'user', text: textOf(message.content), automatic: true }, stands('open')]
    case 'toolResult': {
      const status = message.isError ? 'failed' : 'completed'
      return [{ kind: 'result', id: message.toolCallId, status }, stands('open')]
    }
    case 'assistant':
      return [
        ...noted('provider', message.provider),
        ...noted('model', message.model),
        ...blocksOf(message.content, replyBlock),
        ...endOf(message),
        ...(isModelReply(message) ? [{ kind: 'mark', mark: 'billed' } as const] : []),
      ]
  }
}

/** Every entry but the header has these. */
export const PiLink = t.type({ id: t.string, parentId: t.union([t.string, t.null]) })

const custom = (type: string) => tagged('custom', { customType: t.literal(type) })

/** Translates an entry of pi's session. */
export const piTranscript = firstOf(
  when(tagged('session', { id: t.string, cwd: t.string }), ({ cwd }) => noted('cwd', cwd)),
  when(tagged('session_info', { name: t.string }), ({ name }) => noted('name', name)),
  when(custom(PI_MARKS.quit), () => [{ kind: 'mark', mark: 'quit' }]),
  when(custom(PI_MARKS.handedBack), () => [{ kind: 'mark', mark: 'handed-back' }]),
  (entry) => {
    if (!PiLink.is(entry)) return undefined
    if (isEmptyAbort(entry)) return [stands('cancelled')]
    const message = messageIn(entry)
    return message ? fromMessage(message) : []
  },
)

/** The conversation that some of pi's messages hold. */
export const piItems = (messages: readonly Message[]): readonly Item[] =>
  itemsOf(messages.flatMap(fromMessage))

/** The last turn among the entries of a branch, oldest first. Undefined if they hold none. */
export const piTurn = (
  branch: readonly unknown[],
  context: Pick<Turn, 'endedAt' | 'zone' | 'provider'>,
): Turn | undefined => {
  const entries = branch.flatMap((entry) => piTranscript(entry) ?? [])
  return tailOf(entries, context, false)?.turn
}
