import { cpSync, readdirSync, readFileSync, utimesSync } from 'node:fs'
import path from 'node:path'
import { describe, expect, test } from 'vitest'
import { findTranscript, readTranscript, transcriptLines } from '../../adapters/agent-cli/index.ts'
import type { Transcript } from '../../adapters/agent-cli/index.ts'
import { endingOf } from '../../core/index.ts'
import { capture, OPTIONS, read } from './records.ts'
import { scratch } from './scratch.ts'

const linesOf = (name: string) => readFileSync(capture(name), 'utf8').trim().split('\n')
const said = ({ conversation }: Transcript) =>
  conversation.flatMap((item) => (item.kind === 'user' ? [item.text] : []))

describe('Codex', () => {
  // The thread was reverted past "Delete the tests.", met a limit, was reverted again, and forked.
  const THREAD = '01a2e0e7-edfd-70d1-a449-13826f8062b1'
  const FORK = '01a2e0e7-f150-7b90-a9d5-2e0c0727fa00'

  test.for([THREAD, FORK])('%s is read across its files', async (id) => {
    const CODEX_HOME = scratch()
    cpSync(path.join(import.meta.dirname, 'captures/codex-reverted'), CODEX_HOME, {
      recursive: true,
    })
    const sessions = path.join(CODEX_HOME, 'sessions')
    const oldest = readdirSync(sessions).sort()[0]!
    utimesSync(path.join(sessions, oldest), 4e9, 4e9)

    const file = await findTranscript('codex', id, { CODEX_HOME })
    const transcript = await readTranscript(transcriptLines(file!), { ...OPTIONS, exchanges: 8 })
    expect(said(transcript!)).toEqual(['Fix the login bug.', 'Add a test.'])
    expect(endingOf(transcript!.turn)).toMatchObject({ stop: { kind: 'limit' } })
  })

  const event = (type: string, rest = {}) => ({ type: 'event_msg', payload: { type, ...rest } })
  const turn = (message: string) => [
    event('task_started'),
    event('user_message', { message }),
    event('task_complete'),
  ]
  const back = (num_turns: number) => event('thread_rolled_back', { num_turns })

  test.for([
    [...turn('A'), back(1)],
    [...turn('A'), ...turn(''), back(2)],
    [...turn('A'), ...turn('B'), back(1), ...turn('C'), back(2)],
  ])('turns that were rolled back do not count: %#', async (later) => {
    const transcript = await read([...linesOf('codex/limit-5h'), ...later], 8)
    expect(said(transcript)).toEqual(['Fix the login bug.'])
    expect(endingOf(transcript.turn)).toMatchObject({ stop: { kind: 'limit' } })
  })
})

describe('Claude Code', () => {
  const user = (uuid: string, parentUuid: string | null, content: unknown = uuid) => ({
    type: 'user',
    uuid,
    parentUuid,
    message: { content },
  })

  test('a rewound turn does not count', async () => {
    const transcript = await read(linesOf('claude/interactive-rewound'), 8)
    expect(said(transcript)).toEqual(['Fix the login bug.', 'Write the docs.'])
  })

  test('a rewind that names its last record ends the conversation there', async () => {
    const lines = linesOf('claude/interactive-wait-cancelled')
    const leafUuid = JSON.parse(lines.find((line) => line.includes('turn_duration'))!).uuid
    const rewind = { type: 'last-prompt', sessionId: 'a', leafUuid, explicit: true }
    expect(endingOf((await read([...lines, rewind])).turn).kind).toBe('finished')
  })

  const compaction = { type: 'system', subtype: 'compact_boundary', uuid: 'c', parentUuid: null }

  test.for<[string, unknown[], string[]]>([
    ['an edited first message replaces all', [user('B', null)], ['B']],
    ['a compaction withdraws nothing', [compaction, user('B', 'c')], ['A', 'B']],
    ['a lost parent withdraws nothing', [user('B', 'lost')], ['A', 'B']],
  ])('%s', async ([, later, expected]) => {
    expect(said(await read([user('A', null), ...later], 8))).toEqual(expected)
  })
})
