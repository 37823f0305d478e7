import type { Item } from '../../../core/public.ts'
import type { SessionManager } from '../pi.ts'
import { backwards } from './branch.ts'
import { piItems, piMessageIn } from '../../agent-cli/index.ts'

/** Everything that the user wrote on this branch, oldest first. Compaction removes none of it. */
export const requestsIn = (session: SessionManager): readonly Item[] =>
  piItems(
    [...backwards(session)]
      .reverse()
      .flatMap((entry) => piMessageIn(entry) ?? [])
      .filter(({ role }) => role === 'user'),
  )
