import type { Conversation } from './conversation.ts'
import { line } from './prose.ts'

/** The work in hand, as one line with no secrets. Empty when nothing has been asked. */
export const taskOf = ({ title = '', items }: Pick<Conversation, 'title' | 'items'>): string => {
  const requests = items.flatMap((item) => (item.kind === 'user' ? [item.text] : []))
  return line(requests.findLast((text) => text.length > 20) ?? (title || requests[0] || ''), 160)
}
