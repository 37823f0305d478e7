import { pendingWait, type AgentEvent, type ResumeState } from '../../../core/index.ts'
import { SUBCOMMANDS } from '../names.ts'
import type { Command, CommandContext } from '../pi.ts'
import { say } from '../session/lines.ts'

/** This session, as the command needs it. */
export interface Controls {
  readonly tell: (event: AgentEvent) => Promise<ResumeState>
  readonly state: () => Promise<ResumeState>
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
  now: async ({ tell, state }, ctx) => {
    if (!ctx.isIdle()) return 'autoresume · pi is already working'
    if ((await state()).phase.kind === 'idle') return 'autoresume · nothing to resume'
    await tell({ kind: 'continue' })
    // Print mode exits when the command returns.
    if (!ctx.hasUI) await ctx.waitForIdle()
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
