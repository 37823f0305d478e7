// While OpenCode 1.x sleeps before a retry, only its log shows that a request has failed.
import path from 'node:path'
import { type Turn } from '../../../core/public.ts'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import { userOf } from '../settings.ts'
import type { RunContext } from '../headless/driver.ts'
import { opencodeFolder } from './settings.ts'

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

/** The failure that OpenCode has yet to retry. The log does not say when it will. */
export const loggedWait = async (
  session: string,
  context: RunContext,
): Promise<Turn | undefined> => {
  const line = (await lastLineFor(session, context)) ?? ''
  const endedAt = timeOf(line)
  if (fieldIn(line, 'message') !== 'stream error' || Date.now() - endedAt < SETTLING_MS)
    return undefined
  const failure = { text: fieldIn(line, 'error.error').replace(/^AI_\w+: /, '') }
  return { items: [], outcome: { kind: 'failed', failure }, endedAt, zone: context.zone }
}
