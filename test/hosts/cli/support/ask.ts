import { onTestFinished } from 'vitest'
import { cliCompletion } from '../../../../adapters/agent-cli/completion/index.ts'
import { recapPrompt } from '../../../../core/index.ts'
import { commandsWith } from './commands.js'
import { says } from './provider.js'
import { CLIS, startSandbox } from './sandbox.js'

export const EXCHANGE = [
  { kind: 'user', text: 'Fix the login bug.' },
  { kind: 'assistant', text: 'The token check is patched, and the tests pass.' },
]

export async function sandbox(...names) {
  const box = await startSandbox(...names)
  onTestFinished(box.close)
  box.provider.reply = says(REPLY.text)
  return box
}

export const ask = (box, name, { items = EXCHANGE, deadlineMs, ...request } = {}) =>
  cliCompletion({ env: box.env, deadlineMs })({
    provider: CLIS[name].command,
    model: CLIS[name].model,
    signal: new AbortController().signal,
    ...recapPrompt({ provider: name, items }, [], 8),
    ...request,
  })

export const REPLY = { kind: 'reply', text: 'The login bug is fixed.' }

/** Runs a command of OpenCode 2.x as the sandbox's user would. */
export const opencode = (box, ...args) =>
  commandsWith({ env: box.env, cwd: box.home }).run('opencode', ...args, '--standalone')
