// What pi loads at every start. It only listens; the keeper is loaded when first needed.
import type { Keeper } from '../keeper.ts'
import { ENTRY } from '../names.ts'
import type { Component, Context, Entry, Pi } from '../pi.ts'
import { markRunning, markSettled } from '../session/running.ts'
import { watchClues } from './clues.ts'
import { completionsFor } from './completions.ts'
import { watchDialogs } from './dialogs.ts'
import { findOwner } from './owner.ts'

const hasHistory = ({ type, customType }: Entry): boolean =>
  type === 'message' || customType === ENTRY.state

export default function turnkeeper(pi: Pi): void {
  const clues = watchClues(pi)
  const inDialog = watchDialogs(pi)
  const owner = findOwner()
  let started: Context | undefined
  let keeper: Keeper | undefined
  let loading: Promise<Keeper> | undefined

  const load = (ctx: Context): Promise<Keeper> =>
    (loading ??= import('../keeper.ts').then(
      ({ createKeeper }) => (keeper = createKeeper({ pi, ctx, clues, inDialog, owner })),
    ))

  pi.on('session_start', async (event, ctx) => {
    started = ctx
    const configured = Object.keys(pi.getSettings()).some((key) =>
      /auto.?res|resume|recap|turnkeeper/i.test(key),
    )
    if (configured || ctx.sessionManager.getEntries().some(hasHistory))
      await (await load(ctx)).session_start(event, ctx)
  })
  pi.on('agent_before_settle', async (event, ctx) =>
    (await load(ctx)).agent_before_settle(event, ctx),
  )
  pi.on('agent_settled', async (event, ctx) => {
    markSettled(ctx.sessionManager)
    await (await load(ctx)).agent_settled(event, ctx)
  })
  pi.on('agent_start', (event, ctx) => {
    markRunning(ctx.sessionManager)
    keeper?.agent_start(event, ctx)
  })

  // Before the keeper is loaded there is no wait for these to affect.
  pi.on('input', (event, ctx) => keeper?.input(event, ctx))
  pi.on('turn_start', (event, ctx) => keeper?.turn_start(event, ctx))
  pi.on('message_end', (event, ctx) => keeper?.message_end(event, ctx))
  pi.on('model_select', (event, ctx) => keeper?.model_select(event, ctx))
  pi.on('session_tree', (event, ctx) => keeper?.session_tree(event, ctx))
  pi.on('session_shutdown', async (event, ctx) => (await loading)?.session_shutdown(event, ctx))

  pi.registerCommand('autoresume', {
    description: 'Show or control the wait after a usage limit',
    getArgumentCompletions: (typed) => completionsFor(typed, started),
    handler: async (args, ctx) => (await load(ctx)).autoresume(args, ctx),
  })

  pi.registerCommand('recap', {
    description: 'Sum up where this session stands',
    handler: async (args, ctx) => (await load(ctx)).recap(args, ctx),
  })

  // pi can draw a session's entries before it starts the session.
  pi.registerEntryRenderer(ENTRY.line, (entry, _, theme) => {
    let view: Component | undefined
    return {
      render: (width) => (view ??= keeper?.lineView(entry, theme))?.render(width) ?? [],
      invalidate: () => view?.invalidate(),
    }
  })
}
