// What pi loads at every start. The rest is loaded when the session first has a use for it.
import type { Extension } from '../main.ts'
import { ENTRY } from '../names.ts'
import type { Component, Context, Message, Pi, SessionManager } from '../pi.ts'
import type { lineView } from '../tui.ts'
import { completionsFor, recapCompletions } from './completions.ts'
import { ignoredSettings } from './config.ts'

const isFinished = ({ stopReason, usage, content = '' }: Message): boolean =>
  stopReason === 'stop' &&
  Boolean(usage?.output) &&
  typeof content !== 'string' &&
  content.some(({ text }) => text?.trim())

/** Whether opening a session may have something to show or resume. Most ended on a plain reply. */
const needsLook = (session: SessionManager): boolean => {
  const entries = session.getEntries()
  const last = entries.findLast(({ message }) => message)
  if (entries.some(({ customType }) => customType?.startsWith('turnkeeper.'))) return true
  return (
    last?.message !== undefined && !(last === session.getLeafEntry() && isFinished(last.message))
  )
}

/** Who else is in charge of this pi's turns, if anyone. */
const findOwner = (): string | null => {
  const { env, pid } = process
  // pi marks its shell's children itself, but not those that an extension starts.
  env['TURNKEEPER_PI_PID'] ??= String(pid)
  if (env['PASEO_AGENT_ID']) return 'under Paseo'
  const nested = Boolean(env['PI_SESSION_ID']) || env['TURNKEEPER_PI_PID'] !== String(pid)
  return nested ? 'started by another pi' : null
}

export default function turnkeeper(pi: Pi): void {
  const owner = findOwner()
  let inDialog = false
  let ignored: readonly string[] = []
  let started: Context | undefined
  let tui: { readonly lineView: typeof lineView } | undefined
  let loading: Promise<Extension> | undefined

  const open = async (ctx: Context): Promise<Extension> => {
    if (ctx.mode === 'tui') tui = await import('../tui.ts')
    const { createExtension } = await import('../main.ts')
    return createExtension({ pi, ctx, owner, ignored, inDialog: () => inDialog })
  }
  const load = (ctx: Context): Promise<Extension> => (loading ??= open(ctx))

  pi.on('session_start', async (event, ctx) => {
    started = ctx
    ignored = ignoredSettings(ctx)
    const configured = Object.keys(pi.getSettings()).some((key) =>
      /auto.?res|resume|recap|turnkeeper/i.test(key),
    )
    if (configured || ignored.length > 0 || needsLook(ctx.sessionManager))
      await (await load(ctx)).sessionStarted(event, ctx)
  })
  pi.on('session_before_tree', (_, ctx) => load(ctx).then(() => undefined))
  pi.on('input', async (event, ctx) => (await load(ctx)).input(event, ctx))
  pi.on('agent_start', async (event, ctx) => (await load(ctx)).runStarted(event, ctx))
  pi.on('session_shutdown', async (event, ctx) => (await loading)?.shutDown(event, ctx))
  pi.on('ui_prompt_start', () => void (inDialog = true))
  pi.on('ui_prompt_end', () => void (inDialog = false))

  pi.registerCommand('autoresume', {
    description: 'Show or control the wait after a usage limit',
    getArgumentCompletions: (typed) => completionsFor(typed, started),
    handler: async (args, ctx) => (await load(ctx)).autoresume(args, ctx),
  })

  pi.registerCommand('recap', {
    description: 'Sum up where this session stands',
    getArgumentCompletions: recapCompletions,
    handler: async (args, ctx) => (await load(ctx)).recap(args, ctx),
  })

  // pi can draw a session's entries before it starts the session.
  pi.registerEntryRenderer(ENTRY.line, (entry, _, theme) => {
    let view: Component | undefined
    return {
      render: (width) => (view ??= tui?.lineView(entry, theme))?.render(width) ?? [],
      invalidate: () => view?.invalidate(),
    }
  })
}
