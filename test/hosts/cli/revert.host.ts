import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { createInterface } from 'node:readline'
import { expect, test } from 'vitest'
import { invoke } from '../../terminal/invoke.ts'
import { sandbox } from './support/ask.ts'
import { inTurn, limited, says } from './support/provider.js'

/** Makes a thread of two turns, reverts the second as the interface does, and gives its id. */
async function revertedThread({ env, home }) {
  const server = spawn('codex', ['app-server'], { env, cwd: home })
  const lines = createInterface({ input: server.stdout })[Symbol.asyncIterator]()
  const next = async (wanted) => {
    for (;;) {
      const message = JSON.parse((await lines.next()).value)
      if (wanted(message)) return message
    }
  }
  const call = async (method, params) => {
    server.stdin.write(`${JSON.stringify({ id: method, method, params })}\n`)
    return (await next(({ id }) => id === method)).result
  }

  const clientInfo = { name: 'test', version: '1' }
  await call('initialize', { clientInfo, capabilities: { experimentalApi: true } })
  const threadId = (await call('thread/start', {})).thread.id
  const say = async (text) => {
    const { turn } = await call('turn/start', { threadId, input: [{ type: 'text', text }] })
    await next(({ method }) => method === 'turn/completed')
    return turn.id
  }
  await say('Fix the login bug.')
  const beforeTurnId = await say('Delete the tests.')
  expect(await call('thread/revert', { threadId, beforeTurnId })).toBeDefined()
  server.stdin.end()
  await once(server, 'exit')
  return threadId
}

test('a reverted Codex thread is recapped and resumed as it now stands', async () => {
  const box = await sandbox('codex')
  const id = await revertedThread(box)
  const turnkeeper = (...args) => invoke(box, args)

  const recap = await turnkeeper('recap', '--with', 'local', id)
  expect(recap.out).toContain('Fix the login bug.')
  expect(recap.out).not.toContain('Delete')

  box.provider.reply = inTurn(limited(Date.now() + 8000), says('Added.'))
  const resume = ['codex', 'exec', '--skip-git-repo-check', 'resume', id, 'Add a test.']
  expect(await turnkeeper('run', '--', ...resume)).toMatchObject({ code: 0, out: 'Added.\n' })
})
