import type { Item } from '../../../core/public.ts'
import type { SessionManager } from '../pi.ts'
import { backwards } from './branch.ts'
import { itemsOf, messageIn } from './messages.ts'

/** Everything that the user wrote on this branch, oldest first. Compaction removes none of it. */
export const requestsIn = (session: SessionManager): readonly Item[] =>
  itemsOf(
    [...backwards(session)]
      .reverse()
      .flatMap((entry) => messageIn(entry) ?? [])
      .filter(({ role }) => role === 'user'),
  )
