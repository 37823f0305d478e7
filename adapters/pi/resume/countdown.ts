// Someone who opens a session only to read it must be able to stop a resume that is about to start.
import type { Wait } from '../../../core/index.ts'
import type { Context } from '../pi.ts'
import { say } from '../session/lines.ts'

/** How long core puts off a wait that it finds overdue. */
const COUNTDOWN_MS = 10_000

const ESCAPE = '\x1b'

/** What follows ESC for Escape itself, a paste, and a press in xterm's and kitty's key protocols. */
const TYPED = /^(?:$|\[200~|\[27;\d+;\d+~|\[[\d:]+(?:;\d*(?::[12])?(?:;[\d:]+)?)?u)/

/** A terminal also sends replies to pi's queries, scrolling, and the release of a key. */
export const isTyping = (data: string): boolean =>
  !data.startsWith(ESCAPE) || TYPED.test(data.slice(1))

/** Has Escape or typing call `cancel`, if the wait is about to end. Returns how to stop listening. */
export const guardCountdown = (
  ctx: Context,
  wait: Wait | null,
  cancel: () => unknown,
): (() => void) | undefined => {
  if (ctx.mode !== 'tui' || !wait || wait.until > Date.now() + COUNTDOWN_MS) return undefined
  say(ctx, 'autoresume · about to resume · Escape or typing stops it')
  return ctx.ui.onTerminalInput((data) => {
    if (isTyping(data)) cancel()
  })
}
