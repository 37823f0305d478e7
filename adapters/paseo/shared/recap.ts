import { defineRpc, defineSettings, defineSubscription } from '@getpaseo/plugin'
import { z } from 'zod'
import { defaultRecapSettings, type RecapSettings } from '../../../core/public.ts'
import { RECAP_RANGES } from '../../../ports/host.ts'
import { feedOf, wholeNumber } from './schemas.ts'

/** Words, with instants between them, which each device writes in its own zone and format. */
const Timed = z.array(z.union([z.string(), z.number()])).readonly()
export type Timed = z.infer<typeof Timed>

/** One recap, as every app shows it. */
const ShownRecap = z.object({
  at: z.number(),
  /** The model that wrote it. Null marks a local recap. */
  writer: z.string().nullable(),
  away: Timed.nullable(),
  summary: z.string(),
  next: z.string().nullable(),
})
export type ShownRecap = z.infer<typeof ShownRecap>

/** What an agent's pill shows. */
const RecapCard = z.object({
  agentId: z.string(),
  workspaceId: z.string().nullable(),
  latest: ShownRecap.nullable(),
  /** How many came before it. They are sent only on request. */
  earlier: z.number(),
  status: z.enum(['idle', 'waiting', 'skipped', 'queued', 'writing', 'failed']),
  message: z.string().nullable(),
  notes: z.array(z.string()).readonly(),
  /** The model that falling back to other providers would allow. */
  heldBack: z.string().nullable(),
})
export type RecapCard = z.infer<typeof RecapCard>

export const watchRecaps = defineSubscription({
  name: 'recap.watch',
  input: z.object({}),
  event: feedOf(RecapCard),
})

/** Returns at once, as a recap can outlast an RPC. Its progress comes by `watchRecaps`. */
export const generateRecap = defineRpc({
  name: 'recap.generate',
  input: z.object({ agentId: z.string() }),
  output: z.object({}),
})

export const earlierRecaps = defineRpc({
  name: 'recap.earlier',
  input: z.object({ agentId: z.string() }),
  output: z.array(ShownRecap),
})

const Models = z.array(z.object({ provider: z.string(), model: z.string() })).readonly()

const Catalogue = z.object({
  /** Every model that the settings can name. */
  nameable: Models,
  /** Those of them that may run without being named. */
  models: Models,
  metadata: z.array(z.object({ provider: z.string(), model: z.string().optional() })).readonly(),
})
export type Catalogue = z.infer<typeof Catalogue>

export const RECAP_ROW = {
  kind: 'recap',
  version: 1,
  /** `text` is in the daemon's zone. */
  schema: z.object({ text: z.string(), timed: Timed.optional() }),
}

/** The page as it is until the user changes it. */
export const PAGE_DEFAULTS: RecapSettings = { ...defaultRecapSettings, automatic: true }

const whole = (key: keyof typeof RECAP_RANGES) => wholeNumber(RECAP_RANGES[key], PAGE_DEFAULTS[key])

const Values = z.object({
  automatic: z.boolean().default(PAGE_DEFAULTS.automatic),
  everyTurns: whole('everyTurns'),
  quietSeconds: whole('quietSeconds'),
  startAfter: whole('startAfter'),
  exchanges: whole('exchanges'),
  maxPerDay: whole('maxPerDay'),
  subagents: z.boolean().default(PAGE_DEFAULTS.subagents),
  waitForSubagents: z.boolean().default(PAGE_DEFAULTS.waitForSubagents),
  model: z.string().default(PAGE_DEFAULTS.model),
  fallback: z.boolean().default(PAGE_DEFAULTS.fallback),
})

export const recapSettings = defineSettings({
  id: 'recap',
  scope: 'host',
  version: 1,
  schema: Values,
})

/** The settings that hold. Paseo saves every key, so one at its default counts as not set there. */
export const overMachine = (page: RecapSettings, machine: RecapSettings): RecapSettings => {
  const defaults = new Map<string, unknown>(Object.entries(PAGE_DEFAULTS))
  const set = Object.entries(page).filter(([key, value]) => value !== defaults.get(key))
  return { ...machine, ...Object.fromEntries(set) }
}

export const listModels = defineRpc({
  name: 'recap.models',
  input: z.object({}),
  output: Catalogue.extend({ machine: Values }),
})
