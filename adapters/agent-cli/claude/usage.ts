// An account's usage, as Claude Code reports it.
import path from 'node:path'
import * as t from 'io-ts'
import { usageInPaseo, type QuotaWindow } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'
import { eventsIn } from '../completion/isolated.ts'
import { settingsText } from '../settings.ts'
import { decoded, maybe, tagged } from '../transcripts/decode.ts'
import type { UsageDriver } from '../usage/driver.ts'

const FLAGS = [
  '--print',
  '--input-format=stream-json',
  '--output-format=stream-json',
  '--verbose',
  '--no-session-persistence',
  '--safe-mode',
  '--strict-mcp-config',
  ...['--tools', ''],
]

const REQUEST = {
  type: 'control_request',
  request_id: 'usage',
  request: { subtype: 'get_usage', skip_behaviors: true },
}

const Reply = tagged('control_response', {
  response: t.type({ response: t.type({ rate_limits: t.UnknownRecord }) }),
})
const Window = t.type({ utilization: t.number, resets_at: maybe(t.string) })
const Extra = t.type({ is_enabled: t.literal(true), utilization: maybe(t.number) })
const State = t.type({ cachedUsageUtilization: t.type({ fetchedAtMs: t.number }) })

/** A window under Claude Code's name for it, such as `seven_day_opus`. `resetsAt` is ISO 8601. */
export interface NamedWindow {
  readonly id: string
  readonly usedPct: number
  readonly resetsAt: string | undefined
}

/** The plan's own windows. Paseo passes on the same names, so its reader knows them. */
export const planWindows = (named: readonly NamedWindow[]): readonly QuotaWindow[] => {
  const windows = named.filter(({ id }) => /^(five_hour|seven_day)/.test(id))
  return usageInPaseo({ status: 'available', windows })?.windows ?? []
}

/** When it cannot fetch, Claude Code answers with old figures. Only its state file has their age. */
export const claudeUsage: UsageDriver = async ({ run, env, home }) => {
  const input = `${JSON.stringify(REQUEST)}\n`
  const output = await run(FLAGS, { input, until: (text) => text.includes('"control_response"') })
  const limits = eventsIn(output).find(Reply.is)?.response.response.rate_limits
  const state = await settingsText(path.join(env.CLAUDE_CONFIG_DIR || home, '.claude.json'))
  const at = decoded(State, jsonIn(state))?.cachedUsageUtilization.fetchedAtMs
  if (!limits || at === undefined || at > Date.now()) return null

  const windows = planWindows(
    Object.entries(limits).flatMap(([id, value]) => {
      const window = decoded(Window, value)
      return window ? [{ id, usedPct: window.utilization, resetsAt: window.resets_at }] : []
    }),
  )
  const extra = decoded(Extra, limits.extra_usage)
  const canPay = extra !== undefined && (extra.utilization ?? 0) < 100
  const paid = canPay && windows.some(({ usedPercent }) => usedPercent >= 100)
  return windows.length > 0 ? { at, windows, paid } : null
}
