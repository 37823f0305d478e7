import { defineRpc, defineSettings, defineSubscription } from '@getpaseo/plugin'
import { z } from 'zod'
import { RESUME_DEFAULTS, RESUME_RANGES } from '../../../ports/host.ts'
import { feedOf, wholeNumber } from './schemas.ts'

const Actions = z
  .array(z.enum(['continue', 'resume-when-renewed', 'cancel', 'handover']))
  .readonly()

/** An agent that is stopped, waiting, or has news, as every app shows it. Times are epoch milliseconds. */
const Card = z.object({
  agentId: z.string(),
  workspaceId: z.string().nullable(),
  title: z.string(),
  provider: z.string(),
  turn: z.string(),
  /** When it stopped or finished. */
  at: z.number(),
  summary: z.string(),
  /** The error that stopped it, or the question that it asked. */
  detail: z.string().nullable(),
  inResumeAll: z.boolean(),
  cutOff: z.boolean(),
  /** It has stopped again since its work went to another agent. */
  handedOver: z.boolean(),
  /** `retrying`: its own process is waiting inside the turn. */
  status: z.enum([
    'needs-you',
    'stopped',
    'retrying',
    'waiting',
    'sending',
    'handing-over',
    'finished',
  ]),
  actions: Actions,
  until: z.number().nullable(),
  renewal: z.object({ at: z.number(), actions: Actions }).nullable(),
})
export type Card = z.infer<typeof Card>

export const watchBoard = defineSubscription({
  name: 'resume.watch',
  input: z.object({}),
  event: feedOf(Card),
})

export const act = defineRpc({
  name: 'resume.act',
  input: z.object({
    agentId: z.string(),
    turn: z.string(),
    action: z.enum(['continue', 'resume-when-renewed', 'cancel']),
  }),
  output: z.object({}),
})

/** Names the stops that were on show, so that it cannot act on a later one. */
export const resumeAll = defineRpc({
  name: 'resume.all',
  input: z.object({ stops: z.array(z.object({ agentId: z.string(), turn: z.string() })) }),
  output: z.object({}),
})

export const listUsage = defineRpc({
  name: 'resume.usage',
  input: z.object({}),
  output: z.array(
    z.object({
      provider: z.string(),
      name: z.string(),
      usedPercent: z.number(),
      resetsAt: z.number().nullable(),
    }),
  ),
})

/** Times are read on the server, as a phone may lack what that takes. */
export const checkGuard = defineRpc({
  name: 'resume.check',
  input: z.object({ key: z.enum(['maxUnattended', 'reserve', 'quietHours']), typed: z.string() }),
  output: z.object({ problem: z.string().nullable() }),
})

export const NOTICE_ROW = {
  kind: 'notice',
  version: 1,
  schema: z.object({ text: z.string(), at: z.number().nullable() }),
}

const whole = (key: keyof typeof RESUME_RANGES) =>
  wholeNumber(RESUME_RANGES[key], RESUME_DEFAULTS[key])

const prompt = (initial: string) => z.string().regex(/\S/, 'Enter a message.').default(initial)

export const resumeSettings = defineSettings({
  id: 'resume',
  scope: 'host',
  version: 1,
  schema: z.object({
    automatic: z.boolean().default(RESUME_DEFAULTS.automatic),
    graceMinutes: whole('graceMinutes'),
    maxWaitDays: whole('maxWaitDays'),
    push: z.boolean().default(true),
    maxUnattended: z.string().default(''),
    reserve: z.string().default(''),
    quietHours: z.string().default(''),
    paidOverage: z.enum(['', 'allow', 'never']).default(''),
    resuming: prompt(RESUME_DEFAULTS.resuming),
    retrying: prompt(RESUME_DEFAULTS.retrying),
    continuing: prompt(RESUME_DEFAULTS.continuing),
  }),
})
