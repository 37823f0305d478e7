import type { Item, Todo } from '../../../core/public.ts'
import type { Entry, Tool } from './entry.ts'

type Of<Kind extends Entry['kind']> = Extract<Entry, { kind: Kind }>

const toolOf = ({ name, files = [], asks }: Of<'call'>, status: Tool['status']): Tool => ({
  kind: 'tool',
  name,
  status,
  ...(status === 'completed' && files.length > 0 && { files }),
  ...(asks && { asks }),
})

/** A task that was created before the entries begin has no text, and is left out. */
const update = (tasks: Map<string, Todo>, change: Of<'task'>): void => {
  const before = tasks.get(change.id)
  const text = change.text ?? before?.text
  const status = change.status ?? before?.status ?? 'pending'
  if (status === 'deleted') tasks.delete(change.id)
  else if (text !== undefined) tasks.set(change.id, { text, status })
}

/** The conversation that some entries hold, with each call joined to its result. Oldest first. */
export const itemsOf = (entries: readonly Entry[]): readonly Item[] => {
  const results = new Map(
    entries.filter((entry) => entry.kind === 'result').map(({ id, status }) => [id, status]),
  )
  const tasks = new Map<string, Todo>()

  return entries.flatMap((entry): readonly Item[] => {
    switch (entry.kind) {
      // A program's prompt begins a turn, but has none of the user's words.
      case 'user':
        return [{ kind: 'user', text: entry.automatic ? '' : entry.text }]
      case 'assistant':
      case 'error':
        return [{ kind: entry.kind, text: entry.text }]
      case 'thought':
      case 'compaction':
        return [{ kind: entry.kind }]
      case 'call':
        return [toolOf(entry, results.get(entry.id) ?? 'running')]
      case 'todos':
        return [{ kind: 'todos', todos: entry.todos }]
      case 'task':
        update(tasks, entry)
        return [{ kind: 'todos', todos: [...tasks.values()] }]
      default:
        return []
    }
  })
}
