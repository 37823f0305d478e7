import path from 'node:path'
import type { Look, TurnEnd } from '../../../core/index.ts'
import type { AgentHost, Claim } from '../../../ports/index.ts'
import { fileClaims } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { Context, Pi, SessionManager } from '../pi.ts'
import { backwards, lastTurnEnd } from '../session/branch.ts'
import { messageIn } from '../session/messages.ts'
import { findRival } from '../session/rival.ts'
import { markRunning, runsElsewhere } from '../session/running.ts'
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

export const hostOf = (pi: Pi, ctx: Context, hold: Hold, models: Models): AgentHost => ({
  look: async (_, end) => {
    const busy = runsElsewhere(ctx.sessionManager)
    const overtaken = (await findRival(ctx.sessionManager))?.wrote === 'messages'
    return {
      status: !busy && (hold.active() || ctx.isIdle()) ? 'idle' : 'running',
      since: overtaken ? 'other' : since(ctx.sessionManager, end),
    }
  },
  switchModel: async (_, end, model) => {
    // A model that the user chose during the wait stays.
    if (ctx.model?.provider === end.provider && ctx.model.id === end.model)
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
})
