import type { Mode } from '../../../../core/public.ts'
import { safeLine } from '../../../../ports/host.ts'
import type { Labels } from './api.ts'
import { fields, instant, namesIn, records, text, texts, type Fields } from './fields.ts'

export const PARENT_LABEL = 'paseo.parent-agent-id'

/** An agent's snapshot. Reading one starts no provider. */
export interface Agent {
  readonly id: string
  readonly workspaceId: string | null
  readonly title: string
  readonly cwd: string
  readonly provider: string
  readonly model: string
  /** A `closed` agent has no process, and a message reopens it. */
  readonly status: 'idle' | 'running' | 'opening' | 'closed'
  readonly archived: boolean
  readonly background: boolean
  readonly awaitingUser: boolean
  /** Why Paseo wants the user to look at it. Looking clears this, and a restart does not. */
  readonly attention: string | undefined
  readonly lastError: string | undefined
  /** The time of the last message to it, or 0. No other time survives a restart. */
  readonly spokenAt: number
  readonly mode: Mode | null
  readonly effort: string | undefined
  /** The provider's own id for the conversation. */
  readonly sessions: readonly string[]
  readonly labels: Labels
}

/** The lines after the first are a dead process's stderr. */
export const errorOf = ({ lastError }: Agent): string | null =>
  lastError ? safeLine(lastError.split('\n', 1).join(), 240) : null

/** Whether Paseo has marked the last turn as over. It asks for a permission in mid-turn. */
export const showsEnd = ({ attention }: Agent): boolean =>
  attention !== undefined && attention !== 'permission'

const STATUSES = new Map<unknown, Agent['status']>([
  ['idle', 'idle'],
  ['error', 'idle'],
  ['initializing', 'opening'],
  ['closed', 'closed'],
])

/** A status that we do not know counts as running, so nothing is sent into it. */
const statusOf = (status: unknown): Agent['status'] => STATUSES.get(status) ?? 'running'

export const modesIn = (value: unknown): readonly Mode[] =>
  namesIn(value).map(({ id, label, colorTier }) => ({ id, label, tier: text(colorTier) }))

const modeOf = ({ features, options, currentModeId, availableModes }: Fields): Mode | null => {
  // Some providers plan by a switch, which holds back whatever the mode allows.
  const plans = [...records(features), ...records(options)].some(
    ({ id, value }) => id === 'plan_mode' && value === true,
  )
  const id = plans ? 'plan' : text(currentModeId)
  if (id === undefined) return null
  return modesIn(availableModes).find((mode) => mode.id === id) ?? { id, label: id }
}

export const agentIn = (value: unknown): Agent | null => {
  const raw = fields(value)
  const id = text(raw.id)
  if (id === undefined) return null
  const { nativeHandle, sessionId } = fields(raw.persistence)
  return {
    id,
    workspaceId: text(raw.workspaceId) ?? null,
    title: text(raw.title) ?? 'Untitled agent',
    cwd: text(raw.cwd) ?? '',
    provider: text(raw.provider) ?? '',
    model: text(raw.model) ?? '',
    status: statusOf(raw.status),
    archived: Boolean(raw.archivedAt),
    background: raw.background === true,
    awaitingUser: records(raw.pendingPermissions).length > 0,
    attention: text(raw.attentionReason),
    lastError: text(raw.lastError),
    spokenAt: instant(raw.lastUserMessageAt) ?? 0,
    mode: modeOf(raw),
    effort: text(raw.effectiveThinkingOptionId) ?? text(raw.thinkingOptionId),
    sessions: [nativeHandle, sessionId].flatMap((each) => text(each) ?? []),
    labels: texts(raw.labels),
  }
}
