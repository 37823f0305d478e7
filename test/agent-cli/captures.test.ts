import { readdirSync } from 'node:fs'
import { expect, test } from 'vitest'
import { readTranscript } from '../../adapters/agent-cli/index.ts'
import { linesFromEnd } from '../../adapters/node/index.ts'
import { endingOf } from '../../core/index.ts'
import { capture, OPTIONS } from './records.ts'

/** Each capture's ending and, in epoch seconds, its reset. */
const READINGS: readonly (readonly [name: string, kind: string, reset?: number])[] = [
  ['claude/auth-401', 'auth'],
  ['claude/context-overflow', 'context'],
  ['claude/credit-balance-low', 'billing'],
  ['claude/interactive-grace', 'limit', 1799073540],
  ['claude/interactive-rewound', 'finished'],
  ['claude/interactive-wait-cancelled', 'limit', 1799076862],
  ['claude/limit-5h', 'limit', 1798908600],
  ['claude/limit-5h-v2.1.150', 'limit', 1798908600],
  ['claude/limit-5h.stdout', 'limit', 1798908600],
  ['claude/limit-5h.stdout-result', 'limit', 1798908600],
  ['claude/limit-monthly-spend', 'limit', 1798908600],
  ['claude/limit-then-resumed', 'finished'],
  ['claude/limit-watchdog-waiting', 'limit', 1798908600],
  ['claude/limit-watchdog-waiting.stdout', 'limit', 1798908600],
  ['claude/normal', 'finished'],
  ['claude/normal.stdout', 'finished'],
  ['claude/not-logged-in.stdout', 'auth'],
  ['claude/overloaded-529', 'transient'],
  ['claude/recap.stdout-result', 'finished'],
  ['claude/sigint-mid-reply', 'interrupted'],
  ['claude/sigint-mid-tool', 'interrupted'],
  ['claude/sigint-mid-tool.stdout', 'interrupted'],
  ['claude/sigkill-mid-tool', 'cut-off'],
  ['claude/sigterm-mid-tool', 'cut-off'],
  ['claude/throttle-429-api-key', 'limit'],
  ['claude/throttle-429-subscription', 'transient'],
  ['claude/throttle-429-subscription.stdout', 'transient'],
  ['claude/warning-93-percent.stdout', 'finished'],
  ['codex/auth-401', 'auth'],
  ['codex/auth-401.stdout', 'auth'],
  ['codex/context-overflow', 'context'],
  ['codex/insufficient-quota', 'billing'],
  ['codex/insufficient-quota.stdout', 'billing'],
  ['codex/limit-5h', 'limit', 1798908267],
  ['codex/limit-5h-v0.135.0', 'limit', 1798908599],
  ['codex/limit-5h.stdout', 'limit', 1798908240],
  ['codex/limit-text-only', 'limit', 1798908240],
  ['codex/limit-then-resumed', 'finished'],
  ['codex/normal', 'finished'],
  ['codex/normal.stdout', 'finished'],
  ['codex/overloaded-503', 'transient'],
  ['codex/recap-with-warning.stdout', 'finished'],
  ['codex/sigint-mid-reply', 'interrupted'],
  ['codex/sigint-mid-tool', 'interrupted'],
  // Codex prints nothing when it is interrupted, so its output looks as if it had been killed.
  ['codex/sigint-mid-tool.stdout', 'cut-off'],
  ['codex/sigkill-mid-tool', 'cut-off'],
  ['codex/throttle-429', 'limit'],
]

const read = async (name: string, options = {}) =>
  (await readTranscript(linesFromEnd(capture(name)), { ...OPTIONS, ...options }))!

test.for(READINGS)('%s is %s', async ([name, kind, reset]) => {
  const { cli, turn } = await read(name)
  const ending = endingOf(turn)
  const stop = ending.kind === 'stopped' ? ending.stop : undefined

  expect(cli).toBe(name.split('/')[0])
  expect((stop ?? ending).kind).toBe(kind)
  expect(stop?.reset?.at).toBe(reset && reset * 1000)
  expect(turn.retryAt !== undefined).toBe(/watchdog|grace/.test(name))
  expect((await read(name, { exchanges: 8 })).turn).toEqual(turn)
})

test('every capture has a reading', () => {
  const names = ['claude', 'codex'].flatMap((cli) =>
    readdirSync(new URL(`captures/${cli}`, import.meta.url)).map((file) => `${cli}/${file}`),
  )
  expect(READINGS.map(([name]) => `${name}.jsonl`).sort()).toEqual(names.sort())
})

test("a reset in words is anchored on its record's time, however late it is read", async () => {
  const { turn } = await read('codex/limit-text-only', { writtenAt: Date.parse('2027-03-01') })
  expect(endingOf(turn)).toMatchObject({ stop: { reset: { at: 1798908240_000 } } })
})

test("the CLI's own wait is dated", async () => {
  expect((await read('claude/limit-watchdog-waiting')).turn.retryAt).toBe(1798908600_001)
})

test.for(['codex/normal', 'claude/warning-93-percent.stdout'])('%s has usage', async (name) => {
  expect((await read(name)).usage[0]).toMatchObject({ usedPercent: 93, minutes: 300 })
})

test.for([
  ['claude', 'Bash', 'customEndpoint', 'claude-opus-5-6'],
  ['codex', 'exec_command', 'openai', 'gpt-5.5'],
])('the conversation of %s holds only what was said and done', async ([cli, name, ...source]) => {
  const transcript = await read(`${cli}/limit-then-resumed`, { exchanges: 8 })
  expect([transcript.provider, transcript.model]).toEqual(source)
  expect(transcript.conversation).toEqual([
    { kind: 'user', text: 'Fix the login bug.' },
    { kind: 'tool', name, status: 'completed' },
    { kind: 'error', text: expect.stringContaining('hit your') },
    { kind: 'user', text: 'Continue.' },
    { kind: 'assistant', text: expect.stringContaining('Goal: fix the login bug.') },
  ])
})
