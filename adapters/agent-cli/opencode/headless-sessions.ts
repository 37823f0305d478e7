// How the session of a headless run stands.
import path from 'node:path'
import * as t from 'io-ts'
import { type Outcome, type Turn } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import type { RunContext, SessionEnd } from '../headless/driver.ts'
import { userOf } from '../settings.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import { failureOf, Fault } from './failure.ts'
import { opencodeSessions, type Client } from './sessions.ts'
import { opencodeFolder } from './settings.ts'

/** The one session that has had this title since a time. */
export const sessionTitled = async (
  client: Client,
  title: string,
  since: number,
): Promise<string | undefined> => {
  const sessions = await opencodeSessions(client)
  const found = sessions.filter((each) => each.title === title && (each.created ?? 0) >= since)
  return found.length === 1 ? found[0]?.id : undefined
}

/** Version 2 works in a shared service, which an interrupted run does not always stop. */
export const haltSession = async ({ ask, major }: Client, session: string): Promise<void> => {
  if ((await major()) === 2) await ask('api', 'POST', `/api/session/${session}/interrupt`)
}

/** Enough to reach the last response, or the prompt, behind a failure. */
const LATEST = 4

const Message = t.type({
  // 1.x has `role`, and 2.x `type`.
  role: maybe(t.string),
  type: maybe(t.string),
  agent: maybe(t.string),
  time: t.type({ created: t.number, completed: maybe(t.number) }),
  error: maybe(Fault),
  retry: maybe(t.type({ at: t.number, error: Fault })),
})

const Rows = t.array(t.type({ data: t.string }))
const Page = t.type({ data: t.UnknownArray })

/** A session's last messages, newest first, by major version. Ids hold only word characters. */
const MESSAGES: Readonly<Record<number, (client: Client, session: string) => Promise<unknown>>> = {
  1: async ({ ask }, session) => {
    const query = `select data from message where session_id = '${session}'
      order by time_created desc, id desc limit ${LATEST}`
    const rows = decoded(Rows, jsonIn(await ask('db', query, '--format=json')))
    return rows?.map(({ data }) => jsonIn(data))
  },
  2: async ({ ask }, session) => {
    const route = `/api/session/${session}/message?order=desc&limit=${LATEST}`
    return decoded(Page, jsonIn(await ask('api', 'GET', route)))?.data
  },
}

const isFrom = ({ role, type }: t.TypeOf<typeof Message>, who: string): boolean =>
  (role ?? type) === who

const messagesOf = async (client: Client, session: string) =>
  decoded(t.array(Message), await MESSAGES[await client.major()]?.(client, session))

export const sessionEnd = async (
  client: Client,
  session: string,
  zone: string,
): Promise<SessionEnd | undefined> => {
  const messages = await messagesOf(client, session)
  const last = messages?.[0]
  if (!last) return undefined

  const outcome: Outcome = last.error
    ? { kind: 'failed', failure: failureOf(last.error) }
    : { kind: 'open' }
  const deed = messages.find(
    (each) =>
      isFrom(each, 'user') || (isFrom(each, 'assistant') && !each.error && each.time.completed),
  )
  return {
    turn: { items: [], outcome, endedAt: last.time.completed ?? last.time.created, zone },
    repliedAt: deed && isFrom(deed, 'assistant') ? deed.time.completed : undefined,
  }
}

/** An error that ends the run, or a first retry, has come sooner than this. */
const SETTLING_MS = 5000

const fieldIn = (line: string, name: string): string => {
  const value = new RegExp(String.raw`(?:^| )${name}=("(?:[^"\\]|\\.)*"|\S*)`).exec(line)?.[1] ?? ''
  return value.startsWith('"') ? String(jsonIn(value)) : value
}

const timeOf = (line: string): number => Date.parse(fieldIn(line, 'timestamp'))

/** The last line about any session, a subagent's too, from the process that works on this one. */
const lastLineFor = async (session: string, { env, startedAt }: RunContext) => {
  const log = path.join(opencodeFolder(userOf(env)), 'log/opencode.log')
  const latest = new Map<string, string>()
  for await (const line of linesFromEnd(log)) {
    if (timeOf(line) < startedAt) break
    // A small model only makes up the title.
    if (!fieldIn(line, 'session.id') || fieldIn(line, 'small') === 'true') continue
    const run = fieldIn(line, 'run')
    if (!latest.has(run)) latest.set(run, line)
    // A log of errors alone would not show that the work went on.
    if (fieldIn(line, 'session.id') === session && fieldIn(line, 'level') === 'INFO')
      return latest.get(run)
  }
  return undefined
}

/** While 1.x sleeps before a retry, only its log shows the failure. It does not say when it will wake. */
const loggedWait = async (session: string, context: RunContext): Promise<Turn | undefined> => {
  const line = (await lastLineFor(session, context)) ?? ''
  const endedAt = timeOf(line)
  if (fieldIn(line, 'message') !== 'stream error' || Date.now() - endedAt < SETTLING_MS)
    return undefined
  const failure = { text: fieldIn(line, 'error.error').replace(/^AI_\w+: /, '') }
  return { items: [], outcome: { kind: 'failed', failure }, endedAt, zone: context.zone }
}

/** The failure that a running OpenCode is waiting to retry. */
export const sessionWait = async (
  client: Client,
  session: string,
  context: RunContext,
): Promise<Turn | undefined> => {
  if ((await client.major()) === 1) return loggedWait(session, context)
  const last = (await messagesOf(client, session))?.[0]
  if (!last?.retry || last.time.completed) return undefined
  const outcome: Outcome = { kind: 'failed', failure: failureOf(last.retry.error) }
  const endedAt = last.time.created
  return { items: [], outcome, endedAt, retryAt: last.retry.at, zone: context.zone }
}

const Agent = t.type({ id: maybe(t.string), name: maybe(t.string), steps: maybe(t.number) })

/**
 * Whether a session's agent has a bound on its steps, which is counted afresh for each prompt.
 * Rejects if OpenCode does not say.
 */
export const hasStepBound = async (client: Client, session: string): Promise<boolean> => {
  const { ask, major } = client
  const name = (await messagesOf(client, session))?.find((each) => each.agent)?.agent
  const agents =
    (await major()) === 1
      ? [name && jsonIn(await ask('debug', 'agent', name))]
      : // Asked for one agent, a server that has just started leaves out the user's settings.
        decoded(Page, jsonIn(await ask('api', 'GET', '/api/agent')))?.data
  // Until version 2 has begun a reply, the session's agent may be any.
  const own = decoded(t.array(Agent), agents)?.filter(
    (each) => !name || (each.id ?? each.name) === name,
  )
  if (!own?.[0]) throw new Error("OpenCode did not describe the session's agent")
  return own.some(({ steps }) => steps !== undefined)
}
