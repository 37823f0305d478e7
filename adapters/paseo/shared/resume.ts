import { defineRpc, defineSettings, defineSubscription } from '@getpaseo/plugin'
import { z } from 'zod'
import { RESUME_DEFAULTS, RESUME_RANGES } from '../../../ports/host.ts'
import { feedOf, wholeNumber } from './schemas.ts'

const Actions = z
  .array(z.enum(['continue', 'resume-when-renewed', 'cancel', 'handover']))
  .readonly()

/** A stopped or waiting agent, as every app shows it. Times are epoch milliseconds. */
const Card = z.object({
  agentId: z.string(),
  workspaceId: z.string().nullable(),
  title: z.string(),
  provider: z.string(),
  turn: z.string(),
  stoppedAt: z.number(),
  summary: z.string(),
  cutOff: z.boolean(),
  status: z.enum(['stopped', 'waiting', 'sending', 'handing-over']),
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
    resuming: prompt(RESUME_DEFAULTS.resuming),
    retrying: prompt(RESUME_DEFAULTS.retrying),
    continuing: prompt(RESUME_DEFAULTS.continuing),
  }),
})
