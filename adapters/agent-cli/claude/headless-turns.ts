// Claude Code counts turns in its process, so a resume must be told how many are left.
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import { settingsText, userOf } from '../settings.ts'
import { optionIn, type CommandLine } from '../headless/command-line.ts'
import type { Recorded, ResumableRun, RunContext } from '../headless/driver.ts'
import { claudeFolder, PROJECT_SETTINGS } from './settings.ts'

const SETTING = /"CLAUDE_CODE_MAX_TURNS"\s*:\s*"?\s*(\d+)/

const Response = t.type({
  type: t.literal('assistant'),
  isSidechain: t.literal(false),
  timestamp: t.string,
  message: t.type({ id: t.string, model: t.string }),
})

/** The text of all the settings that a run loads, strongest first. */
export const settingsTexts = async (
  line: CommandLine,
  { env, cwd }: RunContext,
): Promise<readonly string[]> => {
  const given = optionIn(line, '--settings')?.value?.trim() ?? '{}'
  const files = [
    ...(given.startsWith('{') ? [] : [given]),
    ...PROJECT_SETTINGS.toReversed(),
    path.join(claudeFolder(userOf(env)), 'settings.json'),
  ]
  return [given, ...(await Promise.all(files.map((file) => settingsText(path.resolve(cwd, file)))))]
}

/** The option, or else the least bound in the environment and the settings. Infinity if none. */
const maxTurns = async (line: CommandLine, context: RunContext): Promise<number> => {
  const option = optionIn(line, '--max-turns')?.value
  if (option) return Number(option) || Infinity
  const set = (await settingsTexts(line, context)).map((text) => SETTING.exec(text)?.[1])
  return Math.min(...[context.env.CLAUDE_CODE_MAX_TURNS, ...set].map((n) => Number(n) || Infinity))
}

/** A response is saved as one record for each of its blocks, all under one id. */
const turnsSince = async (file: string, since: number): Promise<number> => {
  const ids = new Set<string>()
  for await (const line of linesFromEnd(file)) {
    const record = jsonIn(line)
    if (!Response.is(record)) continue
    if (Date.parse(record.timestamp) < since) break
    if (record.message.model !== '<synthetic>') ids.add(record.message.id)
  }
  return ids.size
}

export const turnsLeft =
  (line: CommandLine, context: RunContext, { fileOf }: Recorded): ResumableRun['boundsLeft'] =>
  async (session) => {
    const most = await maxTurns(line, context)
    if (most === Infinity) return []
    const file = await fileOf(session)
    if (!file) throw new Error('the transcript was not found')
    const left = most - (await turnsSince(file, context.startedAt))
    return left > 0 ? [`--max-turns=${left}`] : `all ${most} of its turns are used`
  }
