import { liveTodos, ownWords } from '../recap/conversation.ts'
import { clean, clip, line } from '../recap/prose.ts'
import type { Gist } from '../recap/recap.ts'
import { taskOf } from '../recap/task.ts'
import type { Item } from '../turn/turn.ts'
import { HEADINGS, introduction } from './brief-sections.ts'

const LONGEST = 8000
const EARLIER_MESSAGES = 5
const MOST_ENTRIES = 200

/** What a brief is made from. */
export interface BriefInput {
  /** The provider of the agent that stopped. */
  readonly provider: string
  /** The whole conversation, oldest first, without the resumer's own prompts. */
  readonly items: readonly Item[]
  readonly recap?: Gist | undefined
  /** The host's commands for reading the whole chat. They are not redacted, so give no secret. */
  readonly commands: readonly string[]
  /** The agent answered its last request. By default, it is taken to have stopped short. */
  readonly isFinished?: boolean | undefined
}

const LOOKALIKES: Readonly<Record<string, string>> = { '@': '＠', $: '＄', '/': '／' }

/** A CLI acts on `@file`, `$skill` and `/command` in a prompt. Their full-width forms only read. */
const inert = (text: string): string =>
  text.replace(
    /(?<!\w)@(?=\S)|\$(?=[a-z_])|(?<!\S)\/(?=[a-z][\w:-]*[.,;!?)]?(?!\S))/gi,
    (sign) => LOOKALIKES[sign] ?? sign,
  )

const section = (heading: string, body: string): string =>
  body === '' ? '' : `\n\n## ${heading}\n${body}`

/** The first few entries that fit the room whole. */
const fitting = (entries: readonly string[], room: number): readonly string[] => {
  let used = 0
  const over = entries.findIndex((entry) => (used += entry.length + 2) > room)
  return over < 0 ? entries : entries.slice(0, over)
}

/** Redaction would take a random folder or session id for a secret, and a cut command cannot run. */
const whole = (command: string): string => command.replace(/\p{Cc}/gu, ' ')

const list = (
  entries: readonly string[],
  room: number,
  written = (entry: string): string => line(entry, 200),
): string => {
  const kept = fitting(
    entries.slice(0, MOST_ENTRIES).map((entry) => `- ${written(entry)}`),
    room,
  )
  const more = entries.length - kept.length
  return [...kept, ...(more > 0 ? [`- and ${more} more`] : [])].join('\n')
}

const stateOfWork = ({ items, recap, commands }: BriefInput): string => {
  const open = liveTodos(items, false).filter(({ status }) => status !== 'completed')
  const files = items.flatMap((item) => (item.kind === 'tool' ? (item.files ?? []) : []))
  const gist = recap ? `${recap.summary}${recap.next ? ` Next: ${recap.next}` : ''}` : ''
  return [
    section(HEADINGS.recap, inert(line(gist, 900))),
    section(
      HEADINGS.todos,
      inert(
        list(
          open.map(({ text }) => text),
          1000,
        ),
      ),
    ),
    section(HEADINGS.files, inert(list([...new Set(files.toReversed())], 800))),
    section(HEADINGS.commands, list(commands, 1200, whole)),
  ].join('')
}

/** The first and last messages share the room, and those just before the last get what is left. */
const requests = (messages: readonly string[], room: number, isFinished: boolean): string => {
  const opening = messages.length > 1 ? (messages[0] ?? '') : ''
  const last = clip(messages.at(-1) ?? '', Math.max(room >> 1, room - opening.length))
  const first = clip(opening, room - last.length)
  const recent = messages.slice(1, -1).slice(-EARLIER_MESSAGES).toReversed()
  const between = fitting(recent, room - first.length - last.length).toReversed()
  return [
    section(HEADINGS.first, first),
    section(HEADINGS.later, between.join('\n\n')),
    section(isFinished ? HEADINGS.answered : HEADINGS.last, last),
  ].join('')
}

/** What the headings of `requests` take. */
const HEADINGS_LENGTH = 100

/** The first message for the agent that takes over: at most 8,000 characters, with no secrets. */
export const handoverBrief = (input: BriefInput): string => {
  const { isFinished = false } = input
  const items = ownWords(input.items)
  const task = inert(taskOf({ items }))
  const opening = (task && `Task: ${task}\n\n`) + introduction(line(input.provider, 60), isFinished)
  const closing = stateOfWork({ ...input, items })
  const all = items.flatMap((item) => (item.kind === 'user' && item.text.trim() ? [item.text] : []))
  // Redaction is the costly part, so only the messages that can be quoted go through it.
  const messages = [...all.slice(0, 1), ...all.slice(1).slice(-1 - EARLIER_MESSAGES)].map(clean)
  const room = LONGEST - HEADINGS_LENGTH - opening.length - closing.length
  return opening + requests(messages.filter(Boolean), room, isFinished) + closing
}
