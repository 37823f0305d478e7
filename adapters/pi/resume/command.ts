import { setTimeout as sleep } from 'node:timers/promises'
import { pendingWait, type AgentEvent, type ResumeState } from '../../../core/index.ts'
import { SUBCOMMANDS } from '../names.ts'
import type { Command, CommandContext } from '../pi.ts'
import { say } from '../session/lines.ts'
import { runsElsewhere } from '../session/running.ts'

/** This session, as the command needs it. */
export interface Controls {
  readonly tell: (event: AgentEvent) => Promise<ResumeState>
  readonly state: () => Promise<ResumeState>
  /** Judges the branch afresh. */
  readonly find: () => Promise<ResumeState>
  readonly status: () => Promise<string>
  readonly enabled: boolean
}

type Subcommand = (controls: Controls, ctx: CommandContext) => Promise<string | null>

const RUN: Readonly<Record<(typeof SUBCOMMANDS)[number], Subcommand>> = {
  status: ({ status }) => status(),
  cancel: async ({ tell, state }) => {
    const wait = pendingWait(await state())
    await tell({ kind: 'cancel' })
    return wait ? 'autoresume · wait cancelled' : 'autoresume · nothing pending'
  },
  off: async ({ tell }) => {
    await tell({ kind: 'off' })
    return 'autoresume · disabled for this session'
  },
  on: async ({ tell, enabled }) => {
    await tell({ kind: 'on' })
    return enabled
      ? 'autoresume · enabled for this session'
      : 'autoresume · settings disabled · autoresume remains off'
  },
  now: async ({ tell, state, find }, ctx) => {
    if (!ctx.isIdle()) return 'autoresume · pi is already working'
    if (runsElsewhere(ctx.sessionManager))
      return 'autoresume · another pi is working on this session'
    const idle = (await state()).phase.kind === 'idle' && (await find()).phase.kind === 'idle'
    if (idle) return 'autoresume · nothing to resume'
    await tell({ kind: 'continue' })
    if (ctx.hasUI) return null
    // Print mode exits when the command returns.
    while ((await state()).phase.kind === 'sending') await sleep(100)
    await ctx.waitForIdle()
    return null
  },
}

export const autoresumeCommand =
  (controls: Controls): Command['handler'] =>
  async (args, ctx) => {
    const typed = args.trim().toLowerCase() || 'status'
    const name = SUBCOMMANDS.find((known) => known === typed)
    const reply = name
      ? await RUN[name](controls, ctx)
      : `Usage: /autoresume [${SUBCOMMANDS.join('|')}]`
    if (reply !== null) say(ctx, reply)
  }
