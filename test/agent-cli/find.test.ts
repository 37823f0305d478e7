import { utimesSync } from 'node:fs'
import path from 'node:path'
import { expect, test } from 'vitest'
import { findTranscript, type TranscriptCli } from '../../adapters/agent-cli/index.ts'
import { scratch } from './scratch.ts'

const ID = '01a2d6db-f3c8-7d21-bbac-a3d12f5d8c82'

test.for<[TranscriptCli, string, string]>([
  ['claude', 'HOME', `.claude/projects/-app/${ID}.jsonl`],
  ['claude', 'CLAUDE_CONFIG_DIR', `projects/-app/${ID}.jsonl`],
  ['codex', 'HOME', `.codex/sessions/2027/01/02/rollout-2027-01-02T15-44-28-${ID}.jsonl`],
  ['codex', 'CODEX_HOME', `archived_sessions/rollout-2027-01-02T15-44-28-${ID}.jsonl`],
])('a %s session is found through %s', async ([cli, variable, file]) => {
  const root = scratch({ [file]: '' })
  const env = { [variable]: root }
  expect(await findTranscript(cli, ID, env)).toBe(path.join(root, file))
  expect(await findTranscript(cli, ID.replace('01', '02'), env)).toBeNull()
})

test('of two copies, the one written last is found', async () => {
  const root = scratch({ [`projects/a/${ID}.jsonl`]: '', [`projects/b/${ID}.jsonl`]: '' })
  utimesSync(path.join(root, `projects/a/${ID}.jsonl`), 0, 0)
  expect(await findTranscript('claude', ID, { CLAUDE_CONFIG_DIR: root })).toBe(
    path.join(root, `projects/b/${ID}.jsonl`),
  )
})

test('a path is not a session id', async () => {
  const root = scratch({ 'projects/a/other.jsonl': '', 'outside.jsonl': '' })
  expect(await findTranscript('claude', '../../outside', { CLAUDE_CONFIG_DIR: root })).toBeNull()
})
