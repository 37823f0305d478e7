// Muted lines in the transcript that the model never sees.
import { ENTRY } from '../names.ts'
import type { Context, Level } from '../pi.ts'
import type { Journal } from './journal.ts'

/** Tells the user something that need not outlast the moment. */
export const say = (ctx: Context, text: string, level: Level = 'info'): void => {
  if (ctx.hasUI) ctx.ui.notify(text, level)
  else process.stderr.write(`${text}\n`)
}

/** Tells the user something that stays in the session. Only the TUI draws entries. */
export const record = (ctx: Context, journal: Journal, text: string): void => {
  if (ctx.mode !== 'tui') say(ctx, text)
  journal
    .append(ENTRY.line, { text })
    // A session that cannot be written to is reported where state is saved.
    .catch(() => false)
    .then((written) => {
      if (ctx.mode === 'tui' && !written) say(ctx, text)
    })
    // The session was replaced meanwhile.
    .catch(() => undefined)
}
