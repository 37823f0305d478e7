// How the engine looks at a pi session and sends to it.
import path from 'node:path'
import { endingOf, type Look, type TurnEnd } from '../../core/public.ts'
import type { AgentHost, Claim, Description } from '../../ports/public.ts'
import { fileClaims } from '../node/index.ts'
import { ENTRY } from './names.ts'
import type { SessionManager } from './pi.ts'
import { backwards, lastTurn, requestsIn } from './session/branch.ts'
import { isDeleted } from './session/file.ts'
import { piMessageIn } from '../agent-cli/index.ts'
import { findRival, markRunning, runsElsewhere } from './session/rivals.ts'
import type { Session } from './session/journal.ts'

/** Claims lie beside the session, where every process that opens it looks. */
export const createClaims = (session: SessionManager): Claim => {
  const file = session.getSessionFile()
  // No other process can open a session that has no file.
  return file === undefined
    ? () => Promise.resolve(true)
    : fileClaims(path.join(path.dirname(file), '.turnkeeper-claims'))
}

/** Names a pause before a turn, whose message pi has yet to record after the entry `last`. */
export const idBeforeTurn = (last: string): string => `${last} ${Date.now()}`

export const since = (session: SessionManager, end: TurnEnd): Look['since'] => {
  const [id, isBeforeTurn] = end.id.split(' ')
  let next: Look['since'] = 'nothing'
  let isAborted = false
  for (const entry of backwards(session)) {
    if (entry.id === id) return next
    const message = piMessageIn(entry)
    if (entry.message?.role === 'assistant') isAborted = entry.message.stopReason === 'aborted'
    // To end such a pause is to abort its turn, which leaves the message that was held.
    if (isBeforeTurn && isAborted && message?.role === 'user') continue
    if (message) next = message.role === 'prompt' ? 'resume' : 'other'
  }
  return 'other'
}

const status = ({ ctx, inDialog }: Session, isHeld: boolean): Look['status'] => {
  if (isDeleted(ctx.sessionManager)) return 'archived'
  if (runsElsewhere(ctx.sessionManager) || !(isHeld || ctx.isIdle())) return 'running'
  return inDialog() ? 'awaiting-user' : 'idle'
}

/** Sets the work going again. A run that was held repeats its request, and needs no prompt. */
export const resume = (
  { pi, ctx }: Session,
  content: string,
  was: 'idle' | 'held' | 'paused',
): void => {
  markRunning(ctx.sessionManager)
  const ending = endingOf(lastTurn(ctx).turn)
  // After a failed compaction, pi tries another only when it gets a user message.
  if (was !== 'paused' && ending.kind === 'stopped' && ending.stop.kind === 'context')
    pi.sendUserMessage(content, { deliverAs: 'followUp' })
  else if (was !== 'held')
    pi.sendMessage({ customType: ENTRY.prompt, content, display: true }, { triggerTurn: true })
}

export const createAgentHost = (session: Session, isHeld: () => boolean): AgentHost => ({
  look: async (_, end) => {
    const { sessionManager } = session.ctx
    const overtaken = (await findRival(sessionManager))?.wrote === 'messages'
    return {
      status: status(session, isHeld()),
      since: overtaken ? 'other' : since(sessionManager, end),
    }
  },
  send: (_, content) => {
    resume(session, content, 'idle')
    return Promise.resolve()
  },
})

/** What other processes see of this session. One with an owner is listed by that owner. */
export const describe = ({ ctx, owner }: Session): Description | null =>
  owner !== null
    ? null
    : {
        host: 'pi',
        cwd: ctx.cwd,
        title: ctx.sessionManager.getSessionName(),
        items: requestsIn(ctx.sessionManager),
      }
