// An account's usage, as each vendor and host reports it. Figures that are odd are left out.
import * as t from 'io-ts'
import { DAY, HOUR, MINUTE, SECOND, WEEK } from '../time/units.ts'
import type { QuotaWindow, Usage } from './ledger.ts'

type Fields = Readonly<Record<string, unknown>>

const fields = (value: unknown): Fields => (t.UnknownRecord.is(value) ? value : {})

const amount = (value: unknown): number | null => {
  const number = typeof value === 'string' && value.trim() !== '' ? Number(value) : value
  return typeof number === 'number' && number >= 0 && number < 1e12 ? number : null
}

const fromSeconds = (value: unknown): number | null => (amount(value) ?? 0) * SECOND || null

const usageOf = (windows: readonly QuotaWindow[], paid: boolean): Usage | null =>
  windows.length > 0 || paid ? { windows, paid } : null

/** The words for a length in a window's name. Those of no length only rank the windows. */
const LENGTHS = new Map([
  ['session', 5 * HOUR],
  ['five-hour', 5 * HOUR],
  ['seven-day', WEEK],
  ['daily', DAY],
  ['weekly', WEEK],
  ['monthly', 30 * DAY],
])
const UNITS = new Map([
  ['s', SECOND],
  ['h', HOUR],
  ['d', DAY],
])
const FILLERS = ['model', 'primary', 'secondary', 'hour', 'day', '']

const lengthOf = (word: string): number | undefined =>
  LENGTHS.get(word) ?? (Number(word.slice(0, -1)) * (UNITS.get(word.slice(-1)) ?? NaN) || undefined)

/** Reads a name such as `5h`, `seven_day_opus`, `18000s` or `opus:weekly`. */
const namedWindow = (name: string): Pick<QuotaWindow, 'minutes' | 'models'> => {
  const words = name
    .toLowerCase()
    .replace(/(five|seven)[ _](hour|day)/, '$1-$2')
    .split(/[\s_:]+/)
  const length = words.map(lengthOf).find(Boolean)
  return {
    minutes: length ? length / MINUTE : null,
    models: words.filter((word) => !lengthOf(word) && !FILLERS.includes(word)).join('-'),
  }
}

/** Codex sends a window that a plan lacks with a length of 0. */
const codexWindow = (value: unknown): readonly QuotaWindow[] => {
  const window = fields(value)
  const usedPercent = amount(window.used_percent ?? window.usedPercent)
  const minutes = amount(window.window_minutes ?? window.windowDurationMins)
  const resetsAt = fromSeconds(window.reset_at ?? window.resets_at ?? window.resetsAt)
  return usedPercent === null || minutes === 0
    ? []
    : [{ minutes, models: '', usedPercent, resetsAt }]
}

/** Reads Codex's `rate_limits`: of a rollout or its daemon, or in a whole WebSocket frame. */
export const usageInCodex = (value: unknown): Usage | null => {
  const outer = fields(value)
  const { primary, secondary, credits = outer.credits } = fields(outer.rate_limits ?? value)
  const windows = [primary, secondary].flatMap(codexWindow)
  const hasCredits = (fields(credits).has_credits ?? fields(credits).hasCredits) === true
  const paid = hasCredits && windows.some(({ usedPercent }) => usedPercent >= 100)
  return paid ? { windows, paid, inferred: true } : usageOf(windows, false)
}

/** Reads the headers of a reply to an Anthropic or ChatGPT subscription. */
export const usageInHeaders = (headers: Readonly<Record<string, string>>): Usage | null => {
  const all = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]))
  const isTrue = (name: string): boolean => all.get(name)?.toLowerCase() === 'true'

  const unified = 'anthropic-ratelimit-unified'
  const anthropic = [...all].flatMap(([header, value]) => {
    const name = /^anthropic-ratelimit-unified-(\d\w*)-utilization$/.exec(header)?.[1]
    const used = amount(value)
    if (!name || used === null) return []
    const resetsAt = fromSeconds(all.get(`${unified}-${name}-reset`))
    return [{ ...namedWindow(name), usedPercent: Math.round(used * 1e4) / 100, resetsAt }]
  })

  const codex = (rank: string): Fields => ({
    used_percent: all.get(`x-codex-${rank}-used-percent`),
    window_minutes: all.get(`x-codex-${rank}-window-minutes`),
    reset_at: all.get(`x-codex-${rank}-reset-at`),
  })
  const paid = isTrue(`${unified}-overage-in-use`)
  // Extra usage begins when a window is full, and the headers need not say which.
  const resetsAt = paid && fromSeconds(all.get(`${unified}-reset`))
  const isNamed = anthropic.some(({ usedPercent }) => usedPercent >= 100)
  const unnamed =
    resetsAt && !isNamed ? [{ minutes: null, models: '', usedPercent: 100, resetsAt }] : []
  return (
    usageOf([...anthropic, ...unnamed], paid) ??
    usageInCodex({
      primary: codex('primary'),
      secondary: codex('secondary'),
      credits: { has_credits: isTrue('x-codex-credits-has-credits') },
    })
  )
}

/** Reads one provider's entry of Paseo's `listUsage`. */
export const usageInPaseo = (entry: unknown): Usage | null => {
  const { status, windows } = fields(entry)
  if (status !== 'available' || !t.UnknownArray.is(windows)) return null
  const read = windows.map(fields).flatMap(({ id, usedPct, remainingPct, resetsAt }) => {
    const left = amount(remainingPct)
    const usedPercent = amount(usedPct) ?? (left === null ? null : 100 - left)
    if (usedPercent === null || typeof id !== 'string') return []
    const at = typeof resetsAt === 'string' ? Date.parse(resetsAt) : 0
    return [{ ...namedWindow(id), usedPercent, resetsAt: at || null }]
  })
  return usageOf(read, false)
}
