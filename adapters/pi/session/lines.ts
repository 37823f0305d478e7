// Muted lines in the transcript that the model never sees.
import * as t from 'io-ts'
import wrapAnsi from 'wrap-ansi'
import { plainLine } from '../../../ports/host.ts'
import { ENTRY } from '../names.ts'
import type { Component, Context, Entry, Level, Theme } from '../pi.ts'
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

const Line = t.type({ text: t.string })

/** Terminals and libraries disagree on the width of some symbols, and pi fails on a long line. */
const SLACK = 2
const INDENT = ' '

export const lineView = ({ data }: Entry, theme: Theme): Component => {
  const text = Line.is(data) ? data.text.split('\n').map(plainLine).join('\n') : ''
  let drawn: { readonly width: number; readonly lines: readonly string[] } | undefined
  return {
    render: (width) => {
      if (drawn?.width === width) return drawn.lines
      const wrapped = wrapAnsi(text, Math.max(1, width - INDENT.length - SLACK), { hard: true })
      drawn = { width, lines: wrapped.split('\n').map((line) => INDENT + theme.fg('muted', line)) }
      return drawn.lines
    },
    invalidate: () => {
      drawn = undefined
    },
  }
}
