import type { Item } from '../turn/turn.ts'
import { line } from './prose.ts'

/** The question that the agent closed with, as one line with no secrets, or null. */
export const questionOf = (items: readonly Item[]): string | null => {
  const last = items.findLast(({ kind }) => ['user', 'assistant', 'tool'].includes(kind))
  const closing = last?.kind === 'assistant' ? (last.text.trim().split('\n').at(-1) ?? '') : ''
  return /[?？]$/.test(closing) ? line(closing, 200) : null
}
