// What we draw in pi's terminal. Wrapping text takes large tables, so no other mode loads this.
import wrapAnsi from 'wrap-ansi'
import { plainLine } from '../../ports/host.ts'
import type { Component, Context, Dialog, Entry, Keys, Theme } from './pi.ts'

/** Terminals and libraries disagree on the width of some symbols, and pi fails on a long line. */
const SLACK = 2
const INDENT = ' '

/** A muted line in the transcript. */
export const lineView = ({ data }: Entry, theme: Theme): Component => {
  const isLine = typeof data === 'object' && data !== null && 'text' in data
  const text = String(isLine ? data.text : '')
    .split('\n')
    .map(plainLine)
    .join('\n')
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

const ROWS = 10

/** Room for the marker, and for symbols whose width terminals disagree on. */
const MARGIN = 4

/** The text in a key press or a paste. Other keys come as control sequences. */
const textIn = (data: string): string => {
  const text = data.replaceAll('\x1b[200~', '').replaceAll('\x1b[201~', '').replace(/\s/g, ' ')
  return /\p{Cc}/u.test(text) ? '' : text
}

const dialog = (
  title: string,
  labels: readonly string[],
  { theme, keys }: { readonly theme: Theme; readonly keys: Keys },
  done: (label: string | undefined) => void,
): Dialog => {
  let typed = ''
  let at = 0

  const matches = (): readonly string[] => {
    const words = typed.toLowerCase().split(' ')
    return labels.filter((label) => words.every((word) => label.toLowerCase().includes(word)))
  }
  const move = (by: number): void => {
    const count = matches().length || 1
    at = (at + by + count) % count
  }
  const retype = (text: string): void => {
    typed = text
    at = 0
  }

  return {
    invalidate: () => undefined,
    handleInput: (data) => {
      if (keys.matches(data, 'tui.select.cancel')) done(undefined)
      else if (keys.matches(data, 'tui.select.up')) move(-1)
      else if (keys.matches(data, 'tui.select.down')) move(1)
      else if (keys.matches(data, 'tui.editor.deleteCharBackward')) retype(typed.slice(0, -1))
      else if (keys.matches(data, 'tui.select.confirm')) {
        if (matches().length > 0) done(matches()[at])
      } else if (textIn(data) !== '') retype(typed + textIn(data))
    },
    render: (width) => {
      const found = matches()
      const first = Math.max(0, at - ROWS + 1)
      const fit = (text: string): string[] =>
        wrapAnsi(text, Math.max(1, width - MARGIN), { hard: true }).split('\n')
      const row = (label: string, index: number): string[] =>
        fit(label).map((line) =>
          first + index === at ? theme.fg('accent', `→ ${line}`) : `  ${line}`,
        )
      const hint = `${found.length} of ${labels.length} · type to filter · Enter picks · Escape leaves`
      return [
        ...fit(`${title}: ${typed}`),
        ...found.slice(first, first + ROWS).flatMap(row),
        ...fit(hint).map((line) => theme.fg('muted', line)),
      ]
    },
  }
}

/** A list that narrows as the user types. pi's own `select` only scrolls, through hundreds of models. */
export const pick = (ctx: Context, title: string, labels: string[]): Promise<string | undefined> =>
  ctx.ui.custom((_, theme, keys, done) => dialog(title, labels, { theme, keys }, done))
