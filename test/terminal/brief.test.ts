import { execSync } from 'node:child_process'
import { expect, test } from 'vitest'
import { invoke } from './invoke.ts'
import { userWith } from './stand-in.ts'

const CHAT = [
  { type: 'user', cwd: '/app', message: { content: 'Find every caller of getSession' } },
  {
    type: 'assistant',
    message: { content: [{ type: 'text', text: 'There are three.' }], stop_reason: 'end_turn' },
  },
]
  .map((record) => `${JSON.stringify(record)}\n`)
  .join('')

test.for(['env.jsonl', "it's $HOME.jsonl"])('the brief of %s can read it back', async (name) => {
  const { out } = await invoke(userWith({}, { [name]: CHAT }), ['brief', name])
  expect(execSync(/^- (cat .*)/m.exec(out)[1], { encoding: 'utf8' })).toBe(CHAT)
  expect(out).toContain('The last request, which it answered')
})
