// Claude Code counts turns in its process, so a resume must be told how many are left.
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../core/index.ts'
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

/** The option, or else the least bound in the environment and the settings. Infinity if none. */
const maxTurns = async (line: CommandLine, { env, cwd }: RunContext): Promise<number> => {
  const option = optionIn(line, '--max-turns')?.value
  if (option) return Number(option) || Infinity
  const given = optionIn(line, '--settings')?.value?.trim() ?? '{}'
  const files = [
    path.join(claudeFolder(userOf(env)), 'settings.json'),
    ...PROJECT_SETTINGS,
    ...(given.startsWith('{') ? [] : [given]),
  ]
  const texts = await Promise.all(files.map((file) => settingsText(path.resolve(cwd, file))))
  const bounds = [env.CLAUDE_CODE_MAX_TURNS, ...[given, ...texts].map((x) => SETTING.exec(x)?.[1])]
  return Math.min(...bounds.map((bound) => Number(bound) || Infinity))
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
