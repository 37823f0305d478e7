import type { Turn } from '../../../../core/index.ts'
import { findTranscript, readTranscript, transcriptLines } from '../../../agent-cli/index.ts'
import { systemClock } from '../../../node/index.ts'
import type { Agent } from './agent.ts'
import type { Paseo } from './api.ts'
import { readProfiles } from './config.ts'

/** The agent's last turn as Claude Code or Codex recorded it, if it has. */
export const readRecordedTurn = async (paseo: Paseo, agent: Agent): Promise<Turn | null> => {
  const { family, env } = (await readProfiles(paseo))(agent.provider)
  if (family !== 'claude' && family !== 'codex') return null

  for (const session of agent.sessions) {
    const file = await findTranscript(family, session, { ...process.env, ...env })
    if (file === null) continue
    const options = { zone: systemClock.zone(), writtenAt: 0 }
    const turn = (await readTranscript(transcriptLines(file), options))?.turn
    // One that ends before the last message describes an earlier turn.
    return turn && turn.endedAt >= agent.spokenAt ? turn : null
  }
  return null
}
