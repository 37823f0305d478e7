import path from 'node:path'
import type { Look, TurnEnd } from '../../../core/index.ts'
import type { AgentHost, Claim } from '../../../ports/index.ts'
import { fileClaims } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { Context, SessionManager } from '../pi.ts'
import { backwards, lastTurnEnd } from '../session/branch.ts'
import { isDeleted } from '../session/file.ts'
import { messageIn } from '../session/messages.ts'
import { findRival } from '../session/rival.ts'
import { markRunning, runsElsewhere } from '../session/running.ts'
import type { Session } from '../session/session.ts'
import { asSelected } from '../session/virtual.ts'
import type { Hold } from './hold.ts'
import type { Models } from './models.ts'

/** Claims lie beside the session, where every process that opens it looks. */
export const claimsFor = (session: SessionManager): Claim => {
  const file = session.getSessionFile()
  // No other process can open a session that has no file.
  return file === undefined
    ? () => Promise.resolve(true)
    : fileClaims(path.join(path.dirname(file), '.turnkeeper-claims'))
}

const since = (session: SessionManager, end: TurnEnd): Look['since'] => {
  let next: Look['since'] = 'nothing'
  for (const entry of backwards(session)) {
    if (entry.id === end.id) return next
    const message = messageIn(entry)
    if (message) next = message.role === 'prompt' ? 'resume' : 'other'
  }
  return 'other'
}

/** After a failed compaction, pi tries another only when it gets a user message. */
const mustCompact = (ctx: Context): boolean => {
  const { ending } = lastTurnEnd(ctx)
  return ending.kind === 'stopped' && ending.stop.kind === 'context'
}

const statusOf = ({ ctx, inDialog }: Session, hold: Hold): Look['status'] => {
  if (isDeleted(ctx.sessionManager)) return 'archived'
  if (runsElsewhere(ctx.sessionManager) || !(hold.active() || ctx.isIdle())) return 'running'
  return inDialog() ? 'awaiting-user' : 'idle'
}

export const hostOf = (session: Session, hold: Hold, models: Models): AgentHost => {
  const { pi, ctx } = session
  return {
    look: async (_, end) => {
      const overtaken = (await findRival(ctx.sessionManager))?.wrote === 'messages'
      return {
        status: statusOf(session, hold),
        since: overtaken ? 'other' : since(ctx.sessionManager, end),
      }
    },
    switchModel: async (_, end, model) => {
      const stopped = asSelected(ctx, end)
      // A model that the user chose during the wait stays.
      if (ctx.model?.provider === stopped.provider && ctx.model.id === stopped.model)
        await models.switchTo(model, false)
    },
    send: (_, content) => {
      markRunning(ctx.sessionManager)
      if (mustCompact(ctx)) pi.sendUserMessage(content, { deliverAs: 'followUp' })
      else if (!hold.active())
        pi.sendMessage({ customType: ENTRY.prompt, content, display: true }, { triggerTurn: true })
      hold.end('resume')
      return Promise.resolve()
    },
  }
}
