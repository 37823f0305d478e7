import { countdownOf } from '../../../core/index.ts'
import type { ResumeState, Wait, Wording } from '../../../core/index.ts'
import type { Display } from '../../../ports/index.ts'
import { systemClock } from '../../node/index.ts'
import type { Context } from '../pi.ts'
import type { Journal } from '../session/journal.ts'
import { record, say } from '../session/lines.ts'

/** Keeps the footer on a wait's countdown. Null clears it. */
export const footerOf = (ctx: Context, wording: () => Wording): ((wait: Wait | null) => void) => {
  let shown: string | undefined
  let stop: (() => void) | undefined

  const draw = (wait: Wait | null): void => {
    stop?.()
    const countdown = wait && countdownOf(wait, wording())
    if (countdown?.text !== shown) ctx.ui.setStatus('autoresume', (shown = countdown?.text))
    if (!countdown || countdown.staleAt === Infinity) return
    stop = systemClock.after(countdown.staleAt - systemClock.now(), () => {
      try {
        draw(wait)
      } catch {
        // The session was replaced without a shutdown, and a throw from a timer would kill pi.
      }
    })
  }
  return draw
}

const DELETED = '■ not resumed · the session’s file was deleted'

export const displayOf = (
  ctx: Context,
  journal: Journal,
  show: (state: ResumeState) => void,
): Display => ({
  show,
  warn: (_, problem) => say(ctx, `autoresume · ${problem}`, 'warning'),
  notify: (_, text, notice) => {
    // With a UI, the message that resumes is its own notice.
    if (text.trim() === '' || (notice.kind === 'resumed' && ctx.hasUI)) return
    const line = notice.kind === 'cancelled' && notice.why === 'archived' ? DELETED : text
    if (notice.kind === 'offered') say(ctx, line)
    else if ('error' in notice) say(ctx, line, 'error')
    else record(ctx, journal, line)
  },
})
