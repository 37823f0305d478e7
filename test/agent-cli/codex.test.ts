import { expect, test } from 'vitest'
import { endingOf } from '../../core/index.ts'
import { NOW, read } from './records.ts'

const event = (type: string, rest = {}) => ({ type: 'event_msg', payload: { type, ...rest } })
const item = (type: string, rest = {}) => ({ type: 'response_item', payload: { type, ...rest } })
const prompt = (message: string) => event('user_message', { message })
const message = (role: string, text: string, phase?: string) =>
  item('message', { role, content: [{ text }], phase })
const call = (name: string, input: object) =>
  item('function_call', { call_id: name, name, arguments: JSON.stringify(input) })
const output = (call_id: string, output: string) =>
  item('function_call_output', { call_id, output })
const full = (resetsAt: number) =>
  event('token_count', {
    rate_limits: { primary: { used_percent: 100, resets_at: resetsAt / 1000 } },
  })

const COMPLETE = event('task_complete')
const FULL = full(NOW + 60_000)
const PATCH = '*** Begin Patch\n*** Update File: a b.ts\n@@\n+x\n*** Add File: C:\\new.ts\n+y\n'

test.for<[string, unknown[], string]>([
  ['nothing at all', [COMPLETE], 'silent'],
  ['a full window and no reply', [FULL, COMPLETE], 'stopped'],
  ['a full window that had reopened', [full(NOW - 60_000), COMPLETE], 'silent'],
  ['a reply that filled the window', [message('assistant', 'Done.'), FULL, COMPLETE], 'finished'],
  ['a silent turn after a limit', [FULL, COMPLETE, prompt('Again'), COMPLETE], 'silent'],
  ['a remark, with no end', [message('assistant', 'Looking.', 'commentary')], 'cut-off'],
  ['a reply in a version that records no end', [message('assistant', 'Done.')], 'finished'],
  ['a new turn', [message('assistant', 'Done.'), COMPLETE, event('task_started')], 'cut-off'],
  ['a late result', [call('sh', {}), event('turn_aborted'), output('sh', 'ok')], 'interrupted'],
  ['an open question', [call('request_user_input', {})], 'awaiting-user'],
])('a turn that ends in %s', async ([, records, kind]) => {
  expect(endingOf((await read([prompt('Go'), ...records])).turn).kind).toBe(kind)
})

test.for([
  ['Process exited with code 0\nOutput:\nExit code: 1', 'completed'],
  ['Wall time: 1 seconds\nProcess exited with code 2\nOutput:\n', 'failed'],
  ['Wall time: 1 seconds\naborted by user', 'cancelled'],
])('a call that answers %j is %s', async ([text, status]) => {
  const { turn } = await read([call('sh', {}), output('sh', text)])
  expect(turn.items).toEqual([{ kind: 'tool', name: 'sh', status }])
})

test('a patch names its files, whether it is sent bare or through the shell', async () => {
  const bare = item('custom_tool_call', { call_id: 'p', name: 'apply_patch', input: PATCH })
  const shell = call('sh', { cmd: `apply_patch <<EOF\n${PATCH}EOF` })
  const { conversation } = await read([bare, output('p', 'ok'), shell, output('sh', 'ok')], 1)
  const files = ['a b.ts', 'C:\\new.ts']
  expect(conversation).toMatchObject([{ files }, { files }])
})

test('the conversation has prompts and the plan, but no context or reasoning', async () => {
  const transcript = await read(
    [
      prompt('Earlier'),
      { type: 'turn_context', payload: { model: 'gpt' } },
      message('developer', 'RULES'),
      message('user', '# AGENTS.md instructions'),
      prompt('# Context from my IDE setup:\nCODE\n## My request for Codex:\nFix it'),
      item('reasoning', { summary: [{ text: 'REASONING' }] }),
      call('update_plan', { plan: [{ step: 'Test', status: 'pending' }] }),
      event('thread_name_updated', { thread_name: 'Login' }),
    ],
    1,
  )
  expect(transcript).toMatchObject({ title: 'Login', model: 'gpt' })
  expect(transcript.conversation).toEqual([
    { kind: 'user', text: 'Fix it' },
    { kind: 'todos', todos: [{ text: 'Test', status: 'pending' }] },
  ])
})
