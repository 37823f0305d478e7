// Real OpenCode with the plugin installed by `turnkeeper setup`, in tmux or under `serve`.
import { spawn, spawnSync } from 'node:child_process'
import { expect, onTestFinished, vi } from 'vitest'
import { commandsWith } from '../cli/support/commands.js'
import { calls, inTurn, says } from '../cli/support/provider.js'
import { startSandbox } from '../cli/support/sandbox.js'

export const eventually = (read, timeout = 90_000) => expect.poll(read, { timeout, interval: 200 })
/** For tests that run side by side, which cannot use the global `expect.poll`. */
export const until = (check) => vi.waitUntil(check, { timeout: 90_000, interval: 200 })
export const sleep = (ms) => new Promise((resolve) => setTimeout(resolve, ms))

/** Fails every request. A header hurries OpenCode through the five retries that it makes itself. */
const failing = (status, error, isRetried = true, headers = {}) => {
  let tries = 0
  return (response) => {
    const hurry = !isRetried || ++tries % 6 === 0 ? {} : { 'retry-after-ms': 10 }
    response.writeHead(status, { 'content-type': 'application/json', ...headers, ...hurry })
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

/** A subscription's limit, whose reset is only in a header that OpenCode does not read. */
export const windowSpent = (_, resetsAt) =>
  failing(429, { type: 'rate_limit_error', message: 'Error' }, true, {
    'anthropic-ratelimit-unified-status': 'rejected',
    'anthropic-ratelimit-unified-reset': Math.ceil(resetsAt / 1000),
  })

/** Refuses each request until some time after the first, and then answers. */
export const limitFor = (name, ms, answer = 'Done.') => {
  const limit = (response, request) => {
    limit.reset ??= Date.now() + ms
    limit.refuse ??= planSpent(name, limit.reset)
    const isOver = Date.now() >= limit.reset
    if (isOver) limit.answered.push(request)
    else limit.refused++
    return (isOver ? says(answer) : limit.refuse)(response, request)
  }
  return Object.assign(limit, { answered: [], refused: 0 })
}

export const delegates = (response, request) => {
  const { name } = request.tools.find((tool) => /^(task|subagent)$/.test(tool.name))
  const type = name === 'task' ? 'subagent_type' : 'agent'
  calls(name, { description: 'Look', prompt: 'Look around', [type]: 'general' })(response, request)
}

/** Without these, 1.x spends 70 s on trying to install its own types. */
const OFFLINE = {
  '.config/opencode/node_modules/.keep': '',
  '.config/opencode/package-lock.json': JSON.stringify({
    packages: { '': { dependencies: { '@opencode-ai/plugin': '*' } } },
  }),
}

export async function userOf(name, { autoresume = {}, config = {}, atEnd = onTestFinished } = {}) {
  const box = await startSandbox(name)
  const env = { ...box.env, LANG: 'C.UTF-8', TZ: 'UTC', OPENCODE_SERVER_PASSWORD: 'dummy' }
  const options = { cwd: box.home, env: { ...env, PWD: box.home } }
  const { run, tmux, turnkeeper } = commandsWith(options)
  atEnd(async () => {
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

  const kill = () =>
    until(() => {
      const pids = box.processes()
      if (pids.length > 0) spawnSync('kill', ['-9', ...pids.map(String)])
      return pids.length === 0
    })

  async function terminal(...args) {
    await tmux('new-session', '-d', '-x', '160', '-y', '50', 'opencode', ...args)
    await tmux('set', '-g', 'exit-empty', 'off')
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

  let nextPort = 4096
  async function serve() {
    const port = nextPort++
    spawn('opencode', ['serve', `--port=${port}`], { ...options, stdio: 'ignore' })
    const isOne = name === 'opencode1'
    const call = async (route, body) => {
      const network = ['--target', box.processes()[0], '--user', '--net', '--preserve-credentials']
      const post = body ? ['--json', JSON.stringify(body)] : []
      // A call that comes while the server is starting is never answered.
      const limit = body ? '-m60' : '-m4'
      const url = `http://127.0.0.1:${port}${isOne ? '' : '/api'}${route}`
      const curl = ['curl', '-sS', '--fail-with-body', limit, '-u', 'opencode:dummy', ...post, url]
      const json = JSON.parse((await run('nsenter', ...network, ...curl)) || '{}')
      return json.data ?? json
    }
    // This also loads the directory's plugins.
    await until(async () =>
      JSON.stringify(await call('/command').catch(String)).includes('autoresume'),
    )
    const prompt = (id, text) =>
      isOne
        ? call(`/session/${id}/prompt_async`, { parts: [{ type: 'text', text }] })
        : call(`/session/${id}/prompt`, { text })
    const create = () => call('/session', {})
    return {
      create,
      prompt,
      /** A message that nobody typed, as when a background task ends. */
      wake: (id, text) =>
        isOne
          ? call(`/session/${id}/prompt_async`, {
              parts: [{ type: 'text', text, synthetic: true }],
            })
          : call(`/session/${id}/synthetic`, { text, resume: true }),
      start: async (text) => {
        const { id } = await create()
        await prompt(id, text)
        return id
      },
      /** What Escape does. In 1.x the session is idle, so the terminal's half runs the command. */
      escape: (id) =>
        isOne
          ? call(`/session/${id}/command`, { command: 'autoresume', arguments: 'cancel' }).catch(
              String,
            )
          : call(`/session/${id}/interrupt`, {}),
    }
  }

  return { write: box.write, run, turnkeeper, requests, script, status, terminal, serve, kill }
}
