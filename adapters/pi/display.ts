// Shows the engine's news in pi: in the footer, as notices, and as lines in the transcript.
import {
  recapLine,
  type Notice,
  type Recap,
  type ResumeSettings,
  type Wait,
} from '../../core/public.ts'
import { createCountdown, plainLine, recapModelName } from '../../ports/host.ts'
import type { TurnkeeperEvent } from '../../ports/public.ts'
import { systemClock } from '../node/index.ts'
import { record, say } from './session/lines.ts'
import type { Session } from './session/journal.ts'

const DELETED = '■ not resumed · the session’s file was deleted'

/** How long core puts off a wait that it finds overdue. */
const COUNTDOWN_MS = 10_000

const ESCAPE = '\x1b'

/** What follows ESC for Escape itself, a paste, and a press in xterm's and kitty's key protocols. */
const TYPED = /^(?:$|\[200~|\[27;\d+;\d+~|\[[\d:]+(?:;\d*(?::[12])?(?:;[\d:]+)?)?u)/

/** A terminal also sends replies to pi's queries, scrolling, and the release of a key. */
export const isTyping = (data: string): boolean =>
  !data.startsWith(ESCAPE) || TYPED.test(data.slice(1))

/** A local recap's line says so itself. */
export const recapText = (recap: Recap): string =>
  recapLine(recap) + (recap.writer ? ` (by ${plainLine(recapModelName(recap.writer))})` : '')

export interface Display {
  readonly show: (event: TurnkeeperEvent) => void
  /** Says why a recap is local or missing, unless that was the last thing explained. */
  readonly explain: (lines: readonly string[]) => void
  /** Lets someone who opened the session only to read it stop a resume that is about to start. */
  readonly offerToCancel: (wait: Wait | null, cancel: () => unknown) => void
  readonly clear: () => void
}

export const createDisplay = ({ ctx, journal }: Session, settings: ResumeSettings): Display => {
  const countdown = createCountdown(
    systemClock,
    () => settings,
    (text) => ctx.ui.setStatus('autoresume', text),
  )
  let stopListening: (() => void) | undefined
  let progress: string | undefined
  let explained = ''

  const showWait = (wait: Wait | null): void => {
    if (!wait) stopListening?.()
    if (ctx.hasUI) countdown(wait)
  }

  const showProgress = (text?: string): void => {
    if (text !== progress) ctx.ui.setStatus('recap', (progress = text))
  }

  const showNotice = (text: string, notice: Notice): void => {
    // With a UI, the message that resumes is its own notice.
    if (text.trim() === '' || (notice.kind === 'resumed' && ctx.hasUI)) return
    const line = notice.kind === 'cancelled' && notice.why === 'archived' ? DELETED : text
    if (notice.kind === 'offered') say(ctx, line)
    else if ('error' in notice) say(ctx, line, 'error')
    else record(ctx, journal, line)
  }

  return {
    show: (event) => {
      if (event.kind === 'changed') showWait(event.view.wait)
      if (event.kind === 'notice') showNotice(event.text, event.notice)
      if (event.kind === 'problem') say(ctx, `autoresume · ${event.text}`, 'warning')
      if (event.kind === 'switched' || event.kind === 'warning') record(ctx, journal, event.text)
      if (event.kind === 'recap') record(ctx, journal, recapText(event.recap))
      if (event.kind === 'recap-changed')
        showProgress((event.view.status.kind === 'writing' && event.view.message) || undefined)
    },
    explain: (lines) => {
      const text = lines.join('\n')
      if (text !== '' && text !== explained) say(ctx, text, 'warning')
      explained = text
    },
    offerToCancel: (wait, cancel) => {
      if (ctx.mode !== 'tui' || !wait || wait.until > Date.now() + COUNTDOWN_MS) return
      say(ctx, 'autoresume · about to resume · Escape or typing stops it')
      stopListening = ctx.ui.onTerminalInput((data) => {
        if (isTyping(data)) cancel()
      })
    },
    clear: () => {
      showWait(null)
      showProgress()
    },
  }
}
