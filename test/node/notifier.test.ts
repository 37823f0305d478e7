import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdtempSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { text } from 'node:stream/consumers'
import { expect, onTestFinished, test } from 'vitest'
import { createNotifier, isProcessAlive, processIdentity } from '../../adapters/node/index.ts'

const notification = { event: 'waiting', agent: 'x', message: '$(touch pwned) "; żółć' }

async function deliver(status, script) {
  const home = mkdtempSync(path.join(tmpdir(), 'notify-'))
  const bodies = []
  const server = createServer(async (request, response) => {
    bodies.push([await text(request), request.headers.authorization])
    response.writeHead(status, { location: '/elsewhere' }).end()
  }).listen(0, '127.0.0.1')
  onTestFinished(() => (server.close(), rmSync(home, { recursive: true })))
  await once(server, 'listening')

  const file = path.join(home, 'got')
  const notify = {
    command: ['sh', '-c', script, file],
    url: `http://me:p%40ss@127.0.0.1:${server.address().port}/topic`,
  }
  writeFileSync(path.join(home, 'settings.json'), `\ufeff${JSON.stringify({ notify })}\r\n`)
  const notifier = createNotifier({ TURNKEEPER_HOME: home, PATH: process.env.PATH })
  const error = await notifier
    .deliver(notification, notifier.settings().settings)
    .catch((e) => e.message)
  return { error, bodies, got: JSON.parse(readFileSync(file, 'utf8')) }
}

test.for([
  [200, 'cat > "$0"', undefined],
  [302, 'cat > "$0"', 'notify.url answered with status 302'],
  [200, 'cat > "$0"; exit 3', 'notify.command exited with code 3'],
])('both receivers get the message as text (%i, %s)', async ([status, script, error]) => {
  expect(await deliver(status, script)).toEqual({
    error,
    bodies: [[notification.message, `Basic ${btoa('me:p@ss')}`]],
    got: notification,
  })
})

test('a process is alive until it ends, and no other with its id is taken for it', async () => {
  const child = spawn('sleep', ['60'])
  const identity = processIdentity(child.pid)
  expect([identity, `${child.pid} earlier`, '0 ', '-1 '].map(isProcessAlive)).toEqual([
    true,
    false,
    false,
    false,
  ])
  child.kill()
  await once(child, 'exit')
  expect(isProcessAlive(identity)).toBe(false)
})
