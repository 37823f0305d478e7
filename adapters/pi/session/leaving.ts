// A session that was left with `/new` or `/resume` never hears that the user quit afterwards.
// So its wait is saved as quit on leaving, and only the process that left overlooks that entry.
import type { Entry, SessionManager } from '../pi.ts'

/** Outlives each session. */
const overlooked = new Set<string>()

/** Runs `save`, whose entries then count only for other processes. */
export const forOtherProcesses = async (
  session: SessionManager,
  save: () => Promise<unknown>,
): Promise<void> => {
  const before = session.getEntries().length
  await save()
  for (const { id } of session.getEntries().slice(before)) overlooked.add(id)
}

export const entriesForThisProcess = (session: SessionManager): readonly Entry[] =>
  session.getEntries().filter(({ id }) => !overlooked.has(id))
