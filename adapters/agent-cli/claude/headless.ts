import { randomUUID } from 'node:crypto'
import path from 'node:path'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { linesFromEnd } from '../../node/index.ts'
import { keptWords, optionIn, readCommandLine } from '../headless/command-line.ts'
import type { CommandLine, Syntax } from '../headless/command-line.ts'
import type { HeadlessDriver, Recorded, ResumableRun, RunContext } from '../headless/driver.ts'
import { firstIn, JSON_MODEL, settingsText, userOf } from '../settings.ts'
import { SESSION_ID } from '../transcripts/entry.ts'
import { gateSteps } from './headless-steps.ts'
import { claudeFolder, PROJECT_SETTINGS } from './settings.ts'

const SYNTAX: Syntax = {
  none: `-c -h -p -v --allow-account-switch --allow-dangerously-skip-permissions --ax-screen-reader
    --background --bare --bg --brief --chrome --continue --dangerously-skip-permissions --desktop
    --disable-slash-commands --exclude-dynamic-system-prompt-sections --fork-session
    --forward-subagent-text --ide --include-hook-events --include-partial-messages --no-chrome
    --no-session-persistence --print --replay-user-messages --restricted --safe-mode
    --strict-mcp-config --tmux --verbose`,
  one: `-n --agent --agents --append-system-prompt --append-system-prompt-file --autocompact
    --debug-file --effort --environment --fallback-model --input-format --json-schema
    --max-budget-usd --max-turns --model --name --output-format --permission-mode
    --permission-prompt-tool --permission-prompts --plugin-dir --plugin-url --session-id
    --setting-sources --settings --system-prompt --system-prompt-file --system-prompt-snapshot
    --task-budget`,
  optional: `-d -r -w --cloud --debug --from-pr --prompt-suggestions --remote-control --resume
    --teleport --worktree`,
  many: `--add-dir --allowed-tools --allowedTools --betas --disallowed-tools --disallowedTools
    --file --mcp-config --tools`,
}

const REOPENING = '-c --continue -r --resume --from-pr'
const FIRST_LAUNCH_ONLY = `${REOPENING} --fork-session --session-id --file`

/** The session that the options themselves name. */
const namedSession = (line: CommandLine): string | undefined => {
  const forks = optionIn(line, '--fork-session')
  const id = (optionIn(line, '--session-id') ?? forks ?? optionIn(line, '-r --resume'))?.value
  return id && SESSION_ID.test(id) ? id : undefined
}

const MAX_TURNS = /"CLAUDE_CODE_MAX_TURNS"\s*:\s*"?\s*(\d+)/

const Response = t.type({
  type: t.literal('assistant'),
  isSidechain: t.literal(false),
  timestamp: t.string,
  message: t.type({ id: t.string, model: t.string }),
})

/** The text of all the settings that a run loads, strongest first. */
const settingsTexts = async (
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
  const set = (await settingsTexts(line, context)).map((text) => MAX_TURNS.exec(text)?.[1])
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

/** Claude Code counts turns in its process, so a resume must be told how many are left. */
const turnsLeft =
  (line: CommandLine, context: RunContext, { fileOf }: Recorded): ResumableRun['boundsLeft'] =>
  async (session) => {
    const most = await maxTurns(line, context)
    if (most === Infinity) return []
    const file = await fileOf(session)
    if (!file) throw new Error('the transcript was not found')
    const left = most - (await turnsSince(file, context.startedAt))
    return left > 0 ? [`--max-turns=${left}`] : `all ${most} of its turns are used`
  }

export const claudeHeadless: HeadlessDriver = {
  syntax: SYNTAX,
  isHeadless: (line) => optionIn(line, '-p --print') !== undefined,
  model: async (line, context) =>
    optionIn(line, '--model')?.value ??
    context.env.ANTHROPIC_MODEL ??
    firstIn(await settingsTexts(line, context), JSON_MODEL),
  obstacles: {
    '--no-session-persistence': 'saves no session',
    '--max-budget-usd --task-budget': 'would grant its whole budget again',
    '-w --worktree': 'works in a folder of its own',
    '--bg --background --cloud --environment --teleport': 'runs the session elsewhere',
  },
  plan: (line, context, recorded) => {
    if (optionIn(line, '--input-format')?.value === 'stream-json')
      return '--input-format stream-json may leave messages unread'

    const format = optionIn(line, '--output-format')?.value ?? 'text'
    const isNew = !optionIn(line, REOPENING) || optionIn(line, '--fork-session')
    const chosen = isNew && !optionIn(line, '--session-id') ? randomUUID() : undefined
    const known = chosen ?? namedSession(line)
    if (!known && format === 'text')
      return 'text output does not name its session; pass --resume ID or --output-format json'

    const { endOf, history } = recorded
    return {
      args: chosen ? [`--session-id=${chosen}`, ...line.args] : line.args,
      singleResult: format !== 'stream-json',
      announcedOn: known ? undefined : 'stdout',
      session: (opening) => Promise.resolve(known ?? /"session_id":"([\w-]+)"/.exec(opening)?.[1]),
      endOf,
      history,
      gate: (args, ...rest) => gateSteps(context, readCommandLine(args, SYNTAX), ...rest),
      ownWait: async (session) => {
        const turn = (await endOf(session))?.turn
        return turn?.retryAt !== undefined && turn.endedAt >= context.startedAt ? turn : undefined
      },
      boundsLeft: turnsLeft(line, context, recorded),
      resumeArgs: (session) => [`--resume=${session}`, ...keptWords(line, FIRST_LAUNCH_ONLY)],
    }
  },
}
