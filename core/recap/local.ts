import type { Item, Todo } from '../turn/turn.ts'
import { currentTodo, todosOf, type Conversation } from './conversation.ts'
import { counted, line } from './prose.ts'
import type { Gist } from './recap.ts'

const sentence = (text: string): string =>
  text === '' || /[.!?…。！？]$/.test(text) ? text : `${text}.`

const progress = (todos: readonly Todo[]): string => {
  const done = todos.filter(({ status }) => status === 'completed').length
  return todos.length > 0 ? `${done} of ${counted(todos.length, 'to-do')} done.` : ''
}

const work = (turn: readonly Item[]): string => {
  const calls = turn.filter((item) => item.kind === 'tool')
  if (calls.length === 0) return ''
  const failed = calls.filter(({ status }) => status === 'failed').length
  const files = new Set(calls.flatMap((call) => (call.status === 'completed' && call.files) || []))
  const counts = [
    counted(calls.length, 'tool call'),
    failed > 0 && `${failed} failed`,
    files.size > 0 && `${counted(files.size, 'file')} changed`,
  ]
  return `Last turn: ${counts.filter(Boolean).join(', ')}.`
}

/** A recap that needs no model: the title, the last request, to-dos and counts of tool calls. */
export const localRecap = (conversation: Conversation): Gist => {
  const { title = '', items } = conversation
  const start = items.findLastIndex(({ kind }) => kind === 'user')
  const asked = items[start]
  const request = asked?.kind === 'user' ? line(asked.text, 160) : ''
  const todos = todosOf(conversation)
  const parts = [
    sentence(line(title, 100)),
    request && `Last request: ${sentence(request)}`,
    work(items.slice(start + 1)),
    progress(todos),
  ]
  return {
    summary: parts.filter(Boolean).join(' ') || 'Nothing has been asked yet.',
    next: line(currentTodo(todos)?.text ?? '', 200) || null,
  }
}
