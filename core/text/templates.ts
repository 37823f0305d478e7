import { causeOf } from '../resume/policy.ts'
import type { ResumeSettings, Templates } from '../resume/settings.ts'
import type { TurnEnd, Wait } from '../resume/state.ts'
import type { Item } from '../turn/turn.ts'
import { limitName } from './causes.ts'
import { plainLine } from './plain.ts'
import { formatDuration, formatTime } from './time.ts'

/** What is needed to put times into words. */
export interface Wording {
  readonly now: number
  readonly zone: string
  readonly settings: ResumeSettings
}

/** pi-autoresume's word for each basis, which users' templates and scripts expect. */
export const REASONS: Readonly<Record<Wait['basis'], string>> = {
  header: 'header',
  payload: 'event',
  text: 'text',
  backoff: 'backoff',
}

const valuesOf = (
  end: TurnEnd,
  wait: Wait | null,
  { now, zone, settings }: Wording,
): Readonly<Record<string, () => string>> => {
  const stated = wait?.basis === 'backoff' ? null : wait
  return {
    limit: () => limitName(end.ending),
    provider: () => plainLine(end.provider),
    model: () => plainLine(end.model),
    max: () => String(settings.backoff.length),
    when: () => (wait ? formatTime(wait.armedAt, now, zone) : ''),
    retry_in: () => (wait ? formatDuration(wait.until - wait.armedAt) : ''),
    attempt: () => (wait ? String(wait.attempt) : ''),
    reason: () => (wait ? REASONS[wait.basis] : ''),
    reset_abs: () => (stated ? formatTime(stated.until, now, zone) : ''),
    reset_rel: () => (stated ? `~${formatDuration(stated.until - now)}` : ''),
  }
}

/** Fills in a template. Unknown placeholders stay as typed. */
export const render = (
  name: keyof Templates,
  end: TurnEnd,
  wait: Wait | null,
  wording: Wording,
): string => {
  const values = new Map(Object.entries(valuesOf(end, wait, wording)))
  return wording.settings.templates[name].replace(
    /\{(\w+)\}/g,
    (typed, key: string) => values.get(key)?.() ?? typed,
  )
}

const NEW_COMMITS = '\n\nThe workspace has new commits since you stopped. Look at them first.'

/** The message that continues a turn. */
export const promptText = (
  end: TurnEnd,
  wait: Wait | null,
  wording: Wording,
  hasNewCommits = false,
): string => {
  const afterStop = causeOf(end.ending) === 'limit' ? 'resuming' : 'retrying'
  const name = end.ending.kind === 'stopped' && !wait?.via ? afterStop : 'continuing'
  // Placeholders can leave a template blank, and providers refuse an empty message.
  return (
    (render(name, end, wait, wording).trim() || 'Continue.') + (hasNewCommits ? NEW_COMMITS : '')
  )
}

const LONGEST_VALUE = 60

/** Whether a message could be one of our prompts, for a host that does not mark them. */
export const isPromptText = (message: string, templates: Templates): boolean =>
  [templates.resuming, templates.retrying, templates.continuing].some((template) => {
    const text = message.endsWith(NEW_COMMITS) ? message.slice(0, -NEW_COMMITS.length) : message
    const [first = '', ...rest] = template.trim().split(/\{\w+\}/)
    if (rest.length === 0) return text === first
    const fixed = [first, ...rest].join('')
    const fits = text.startsWith(first) && text.endsWith(rest.at(-1) ?? '')
    return fits && fixed.trim() !== '' && text.length <= fixed.length + LONGEST_VALUE * rest.length
  })

/** A conversation as the user and the agent had it, without the prompts that we sent. */
export const withoutOurPrompts = (items: readonly Item[], templates: Templates): readonly Item[] =>
  items.filter((item) => item.kind !== 'user' || !isPromptText(item.text, templates))
