import type { Item, Todo } from '../../../../core/public.ts'
import type { Paseo } from './api.ts'
import { replyTo, STARTING_MS } from './calls.ts'
import { fields, instant, records, text, type Fields } from './fields.ts'

/** A row of a timeline. */
export interface Entry {
  readonly item: Item
  /** After a restart, this is when the agent was reopened. */
  readonly at: number
  /** The id that a message was sent under. */
  readonly messageId: string | undefined
  /** A compaction that had not finished. */
  readonly loading: boolean
}

type Tool = Extract<Item, { kind: 'tool' }>

const TOOL_STATUSES = new Map<unknown, Tool['status']>([
  ['running', 'running'],
  ['failed', 'failed'],
  ['canceled', 'cancelled'],
])

const toolOf = (call: Fields): Tool => {
  const { type, filePath } = fields(call.detail)
  const name = text(call.name) ?? 'tool'
  const file = type === 'edit' || type === 'write' ? text(filePath) : undefined
  return {
    kind: 'tool',
    name,
    status: TOOL_STATUSES.get(call.status) ?? 'completed',
    files: file ? [file] : [],
    asks:
      type === 'plan' || /^(AskUserQuestion|ExitPlanMode|request_user_input|question)$/.test(name),
  }
}

const todoOf = (todo: Fields): Todo => {
  const open = todo.status === 'in_progress' ? 'in-progress' : 'pending'
  return { text: text(todo.text) ?? '', status: todo.completed === true ? 'completed' : open }
}

/** How Paseo marks the reply that it makes up for a failed turn. */
const SYSTEM_ERROR = '[System Error] '

const itemOf = (row: Fields): Item | null => {
  const words = text(row.text) ?? text(row.message) ?? ''
  switch (row.type) {
    case 'user_message':
      return { kind: 'user', text: words }
    case 'assistant_message':
      return words.startsWith(SYSTEM_ERROR)
        ? { kind: 'error', text: words.slice(SYSTEM_ERROR.length) }
        : { kind: 'assistant', text: words }
    case 'error':
      return { kind: 'error', text: words }
    case 'tool_call':
      // Messages between agents, and notices of background tasks, are not the model's work.
      return row.agentMessage || fields(row.metadata).synthetic ? null : toolOf(row)
    case 'todo':
      return { kind: 'todos', todos: records(row.items).map(todoOf) }
    case 'reasoning':
      return { kind: 'thought' }
    case 'compaction':
      return { kind: 'compaction' }
    default:
      return null
  }
}

const entryOf = (entry: Fields): Entry | null => {
  const row = fields(entry.item)
  const item = itemOf(row)
  const messageId = text(row.clientMessageId) ?? text(row.messageId)
  const loading = row.status === 'loading'
  return item && { item, at: instant(entry.timestamp) ?? 0, messageId, loading }
}

const readPage = async (paseo: Paseo, id: string, limit: number, wholeTurns: boolean) => {
  const options = { direction: 'tail', limit, wholeTurns } as const
  const page = fields(await replyTo(paseo.agents.ref(id).timeline.refetch(options), STARTING_MS))
  if (page.error) throw new Error(text(page.error) ?? 'Paseo could not read the timeline.')
  const rows = records(page.entries)
  const hasMore = page.hasOlder === true && rows.length >= limit
  return { entries: rows.flatMap((row) => entryOf(row) ?? []), count: rows.length, hasMore }
}

/** The newest row alone, however long its turn is. A few of our own rows may follow it. */
export const readLastEntry = async (paseo: Paseo, id: string): Promise<Entry | undefined> =>
  (await readPage(paseo, id, 5, false)).entries.at(-1)

/**
 * The last `limit` rows or more, oldest first; 0 for all. It reads further back until it has enough.
 * This starts a closed agent's provider.
 */
export const readTimeline = async (
  paseo: Paseo,
  id: string,
  limit: number,
  isEnough: (entries: readonly Entry[]) => boolean = () => true,
): Promise<readonly Entry[]> => {
  const { entries, count, hasMore } = await readPage(paseo, id, limit, true)
  return hasMore && !isEnough(entries) ? readTimeline(paseo, id, count * 4, isEnough) : entries
}

/** Error and plugin rows belong to no turn, so one row would not always reach the last turn. */
const TAIL = 30

/** The rows from the last message to the agent on. */
export const readLastTurn = async (paseo: Paseo, id: string): Promise<readonly Entry[]> => {
  const entries = await readTimeline(paseo, id, TAIL)
  const start = entries.findLastIndex(({ item }) => item.kind === 'user')
  return entries.slice(Math.max(0, start))
}
