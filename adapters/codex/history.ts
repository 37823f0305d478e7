// No hook runs for a command, or for a message that is sent during a turn. But Codex adds those that
// matter here to its history at once.
import { createReadStream, statSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import * as t from 'io-ts'
import { jsonIn } from '../../ports/host.ts'
import { codexFolder } from '../agent-cli/index.ts'
import { homeFolder } from '../node/index.ts'

const HISTORY = `${codexFolder({ env: process.env, home: homeFolder() })}/history.jsonl`

const Line = t.type({ session_id: t.string, text: t.string })

/** Neither `!ls` nor `/goal`, though it may begin with a path. */
export const MESSAGE = /^(?!\s*(!|\/[\w-]+(\s|$)))/
export const GOAL_STOP = /^\s*\/goal\s+(pause|clear)\s*$/i

/** Returns a test of whether the user has entered such a line in the thread since this call. */
export const watchFor = (pattern: RegExp, threadId: string): (() => Promise<boolean>) => {
  const start = statSync(HISTORY, { throwIfNoEntry: false })?.size ?? 0
  return async () =>
    (await text(createReadStream(HISTORY, { start })).catch(() => ''))
      .split('\n')
      .map((line) => jsonIn(line))
      .some((line) => Line.is(line) && line.session_id === threadId && pattern.test(line.text))
}
