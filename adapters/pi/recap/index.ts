// Joins one pi session to the recapper.
import { readRecapSettings, recapLine, settingsNamed, usageIn } from '../../../core/index.ts'
import type { Recap, RecapView, TurnEnd } from '../../../core/index.ts'
import { createRecapper, type Recapper } from '../../../ports/index.ts'
import { systemClock as clock } from '../../node/index.ts'
import { ENTRY } from '../names.ts'
import type { Command } from '../pi.ts'
import { backwards } from '../session/branch.ts'
import { record, say } from '../session/lines.ts'
import type { Session } from '../session/session.ts'
import { completionOf, modelsOf } from './completion.ts'
import { conversationOf } from './conversation.ts'

export interface Recaps {
  readonly problems: readonly string[]
  readonly turnStarted: () => void
  readonly turnEnded: (end: TurnEnd) => void
  readonly branchChanged: () => Promise<void>
  readonly command: Command['handler']
  readonly stop: () => Promise<void>
}

export const recapsOf = ({ pi, ctx, agent, journal, clues, owner }: Session): Recaps => {
  const { settings, problems } = readRecapSettings(settingsNamed(pi.getSettings(), 'recap'))
  const count = Math.max(settings.exchanges, settings.startAfter)
  const usage: Record<string, number> = {}
  let shown: string | undefined
  let explained = ''

  const showProgress = ({ status, message }: RecapView): void => {
    const text = (status.kind === 'writing' && message) || undefined
    if (text !== shown) ctx.ui.setStatus('recap', (shown = text))
  }

  const explain = (lines: readonly string[]): void => {
    const text = lines.join('\n')
    if (text !== '' && text !== explained) say(ctx, text, 'warning')
    explained = text
  }

  // Each new reason for a local recap is given once, and again on request.
  const showRecap = async (_: string, recap: Recap): Promise<void> => {
    record(ctx, journal, recapLine(recap))
    explain((await recapper.view(agent)).notes)
  }

  const open = (): Recapper =>
    createRecapper({
      clock,
      complete: completionOf(pi, ctx),
      store: journal.store(ENTRY.recaps, () => [...backwards(ctx.sessionManager)].reverse()),
      host: {
        settings: () => settings,
        conversation: () => Promise.resolve({ ...conversationOf(ctx, count), subagent: !!owner }),
        models: () => Promise.resolve({ models: modelsOf(ctx), usage }),
        onRecap: showRecap,
        onChange: (_, view) => showProgress(view),
      },
    })
  let recapper = open()

  const stop = async (): Promise<void> => {
    await recapper.stop()
    if (shown) ctx.ui.setStatus('recap', (shown = undefined))
  }

  const generate = async (): Promise<void> => {
    explained = ''
    const { status, message, notes } = await journal.insist(() => recapper.generate(agent))
    explain(status.kind === 'failed' && message ? [message] : notes)
  }

  return {
    problems,
    stop,
    turnStarted: () => recapper.turnStarted(agent),
    turnEnded: ({ id, ending, provider }) => {
      usage[provider] = usageIn(clues().response.headers ?? {})
      // A script's process ends with its turn, and nobody is there to read.
      if (ctx.hasUI) recapper.turnEnded(agent, id, ending.kind)
    },
    // Each branch has its own recaps.
    branchChanged: async () => {
      await stop()
      recapper = open()
    },
    command: async () => {
      // It can fail only because the session is gone. With a UI, the user carries on meanwhile.
      const done = generate().catch(() => undefined)
      if (!ctx.hasUI) await done
    },
  }
}
