// Real OpenCode with the plugin installed by `turnkeeper setup`, in tmux or under `serve`.
import { execFile, spawn } from 'node:child_process'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { promisify } from 'node:util'
import { expect, onTestFinished } from 'vitest'
import { inTurn, says } from '../cli/support/provider.js'
import { startSandbox } from '../cli/support/sandbox.js'

const BIN = fileURLToPath(
  new URL('../../../adapters/terminal/dist/turnkeeper.cjs', import.meta.url),
)

export const eventually = (read, timeout = 90_000) => expect.poll(read, { timeout, interval: 200 })
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

/** Fails every request. A header hurries OpenCode through the five retries that it makes itself. */
const failing = (status, error, isRetried = true) => {
  let tries = 0
  return (response) => {
    const hurry = !isRetried || ++tries % 6 === 0 ? {} : { 'retry-after-ms': 10 }
    response.writeHead(status, { 'content-type': 'application/json', ...hurry })
    response.end(JSON.stringify({ type: 'error', error }))
  }
}

export const outage = () => failing(500, { type: 'api_error', message: 'Internal server error' })

/** Only 1.x retries this. */
export const planSpent = (name, resetsAt) =>
  failing(
    429,
    {
      type: 'usage_limit_reached',
      message: 'The usage limit has been reached',
      resets_at: Math.ceil(resetsAt / 1000),
    },
    name === 'opencode1',
  )

/** Without these, 1.x spends 70 s on trying to install its own types. */
const OFFLINE = {
  '.config/opencode/node_modules/.keep': '',
  '.config/opencode/package-lock.json': JSON.stringify({
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  }),
}

export async function userOf(name, { autoresume = {}, config = {} } = {}) {
  const box = await startSandbox(name)
  const env = { ...box.env, LANG: 'C.UTF-8', TZ: 'UTC', OPENCODE_SERVER_PASSWORD: 'dummy' }
  const options = { cwd: box.home, env: { ...env, PWD: box.home } }
  const run = async (program, ...args) => (await promisify(execFile)(program, args, options)).stdout
  const tmux = (...words) => run('tmux', '-u', '-S', path.join(box.home, 'tmux'), ...words)
  const turnkeeper = (...args) => run(process.execPath, BIN, ...args)
  onTestFinished(async () => {
    await tmux('kill-server').catch(() => {})
    await box.close()
  })

  const endpoint = { options: { baseURL: `${box.url}/v1`, apiKey: 'dummy' } }
  const models = { large: { limit: { context: 200_000, output: 8000 } } }
  const provider = { anthropic: endpoint, other: { ...endpoint, npm: '@ai-sdk/anthropic', models } }
  const model = 'anthropic/claude-sonnet-4-5'
  box.write({
    ...OFFLINE,
    '.config/opencode/opencode.json': JSON.stringify({ provider, model, ...config }),
    '.config/turnkeeper/settings.json': JSON.stringify({ autoresume }),
  })
  await turnkeeper('setup', 'opencode')

  /** The work's requests. Those for a title or a recap have no tools. */
  const requests = []
  const script = (...replies) => {
    const reply = inTurn(...replies)
    requests.length = 0
    box.provider.reply = (response, request) => {
      if (request.tools.length === 0) return says('The work is done.')(response, request)
      requests.push({ ...request, at: Date.now() })
      reply(response, request)
    }
  }
  /** Each agent's state, as `turnkeeper status` gives it. */
  const status = () => turnkeeper('status', '--json').catch(({ stdout }) => stdout)

  async function terminal() {
    await tmux('new-session', '-d', '-x', '160', '-y', '50', 'opencode')
    const screen = () => tmux('capture-pane', '-p')
    const shows = (pattern) => eventually(screen).toMatch(pattern)
    const press = (...keys) => tmux('send-keys', ...keys)
    const enter = async (text) => {
      await press('-l', text)
      await shows(text.trim())
      await sleep(500)
      await press('Enter')
    }
    await shows(/Sonnet/)
    return { screen, shows, press, enter }
  }

  async function serve() {
    spawn('opencode', ['serve', '--port=4096'], { ...options, stdio: 'ignore' })
    const isOne = name === 'opencode1'
    const call = async (route, body) => {
      const network = ['--target', box.processes()[0], '--user', '--net', '--preserve-credentials']
      const post = body ? ['--json', JSON.stringify(body)] : []
      // A call that comes while the server is starting is never answered.
      const limit = body ? '-m60' : '-m4'
      const url = `http://127.0.0.1:4096${isOne ? '' : '/api'}${route}`
      const curl = ['curl', '-sS', '--fail-with-body', limit, '-u', 'opencode:dummy', ...post, url]
      const json = JSON.parse((await run('nsenter', ...network, ...curl)) || '{}')
      return json.data ?? json
    }
    // This also loads the directory's plugins.
    await eventually(async () => JSON.stringify(await call('/command'))).toMatch('autoresume')
    return {
      start: async (text) => {
        const { id } = await call('/session', {})
        if (isOne) await call(`/session/${id}/prompt_async`, { parts: [{ type: 'text', text }] })
        else await call(`/session/${id}/prompt`, { text })
      },
      kill: async () => {
        for (const pid of box.processes()) process.kill(pid, 'SIGKILL')
        await eventually(box.processes).toEqual([])
      },
    }
  }

  return { run, requests, script, status, terminal, serve }
}
