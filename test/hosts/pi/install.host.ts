import { execFileSync } from 'node:child_process'
import { readdirSync, readFileSync } from 'node:fs'
import { createServer } from 'node:http'
import path from 'node:path'
import { expect } from 'vitest'
import { conversation, RESUMING, test } from './context.ts'
import { limited, says } from './provider.js'
import { EXTENSION } from './sandbox.js'

const ROOT = path.resolve(EXTENSION, '../..')
const run = (cwd, program, ...args) =>
  execFileSync(program, args, { cwd, stdio: 'pipe', encoding: 'utf8' }).trim()

/** pi runs npm to install, and npm needs this machine's way to its registry. */
const NPM = Object.fromEntries(
  Object.entries(process.env).filter(([name]) =>
    /^(npm_config_registry|NODE_EXTRA_CA_CERTS|(https?|no)_proxy)$/i.test(name),
  ),
)

const tarballOf = (folder) => (box) => {
  run(folder, 'npm', 'pack', '--ignore-scripts', '--pack-destination', box.home)
  const tarball = readdirSync(box.home).find((file) => file.endsWith('.tgz'))
  const { name } = JSON.parse(readFileSync(path.join(folder, 'package.json'), 'utf8'))
  return `npm:${name}@file:${path.join(box.home, tarball)}`
}

/** The committed project, served as git's plain HTTP protocol on loopback. */
async function gitUrl(box, onTestFinished) {
  const bare = path.join(box.home, 'owner/turnkeeper.git')
  run(ROOT, 'git', 'clone', '--bare', '--no-local', '--single-branch', '.', bare)
  run(bare, 'git', 'update-server-info')
  const server = createServer((request, response) => {
    try {
      response.end(readFileSync(path.join(box.home, new URL(request.url, 'http://x').pathname)))
    } catch {
      response.writeHead(404).end()
    }
  })
  await new Promise((resolve) => server.listen(0, '127.0.0.1', resolve))
  onTestFinished(() => void server.close())
  return `git:http://127.0.0.1:${server.address().port}/owner/turnkeeper.git`
}

test.for([
  ['a checkout', () => ROOT],
  ['the adapter’s folder', () => EXTENSION],
  ['the adapter’s tarball', tarballOf(EXTENSION)],
  ['the root tarball', tarballOf(ROOT)],
  ['a git URL', gitUrl],
])('installed from %s, it resumes a session', async ([, sourceOf], { sandbox, onTestFinished }) => {
  const box = await sandbox([limited(1), says('done')], { extensions: [] })
  const source = await sourceOf(box, onTestFinished)
  const installed = await box.run(['install', source], NPM).exited
  expect(installed.code, installed.stderr).toBe(0)

  const pi = await box.rpc()
  await pi.prompt('work')
  await pi.settled(2)
  expect(conversation(box.requests[1])).toEqual(['work', RESUMING])
})
