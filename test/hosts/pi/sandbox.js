// Real pi in a temporary home, with an environment built from scratch and a loopback provider.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, writeFileSync } from 'node:fs'
import { rm } from 'node:fs/promises'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { fileURLToPath } from 'node:url'
import { piCommand } from './install.js'
import { startProvider } from './provider.js'
import { driveRpc } from './rpc.js'

const here = (file) => fileURLToPath(new URL(file, import.meta.url))
export const EXTENSION = here('../../../adapters/pi')
export const DRIVER = here('driver.js')
export const NEIGHBOUR = here('neighbour.js')

/** pi's own settings, with its retries on. Other tests turn those off to save 14 s a stop. */
export const DEFAULTS = { retry: undefined }

const providerAt = (url, api, ...ids) => ({
  api,
  baseUrl: `${url}/v1`,
  apiKey: 'dummy',
  models: ids.map((id) => ({ id })),
})

export async function createSandbox(replies, { settings, extensions = [EXTENSION, DRIVER] } = {}) {
  const provider = await startProvider(replies)
  const home = mkdtempSync(path.join(tmpdir(), 'turnkeeper-pi-'))
  const cwd = path.join(home, 'project')
  const agentDir = path.join(home, '.pi/agent')
  for (const folder of [cwd, agentDir]) mkdirSync(folder, { recursive: true })

  const save = (file, value) => writeFileSync(path.join(agentDir, file), JSON.stringify(value))
  const configure = (more) =>
    save('settings.json', {
      defaultProvider: 'acme',
      defaultModel: 'large',
      retry: { enabled: false },
      ...more,
    })
  configure(settings)
  save('models.json', {
    providers: {
      acme: providerAt(
        provider.url,
        'openai-completions',
        'large',
        'haiku-3',
        'haiku-4:batch',
        'haiku-4',
      ),
      other: providerAt(provider.url, 'openai-completions', 'spare'),
      third: providerAt(provider.url, 'openai-completions', 'gpt-5.4-mini', 'last'),
      deep: {
        ...providerAt(provider.url, 'openai-completions'),
        models: [{ id: 'thinker', reasoning: true }],
      },
      tiny: {
        ...providerAt(provider.url, 'openai-completions'),
        models: [{ id: 'cramped', contextWindow: 10 }],
      },
      responses: providerAt(provider.url, 'openai-responses', 'streamer'),
    },
  })

  const env = {
    HOME: home,
    TMPDIR: home,
    PATH: [path.dirname(process.execPath), '/usr/bin', '/bin'].join(path.delimiter),
    TZ: 'UTC',
    LANG: 'C.UTF-8',
    PI_OFFLINE: '1',
    PI_SKIP_VERSION_CHECK: '1',
  }
  const command = [...piCommand(), ...extensions.flatMap((extension) => ['-e', extension])]
  const running = []

  function start(args, moreEnv) {
    const [program, ...rest] = [...command, ...args]
    const child = spawn(program, rest, { cwd, env: { ...env, ...moreEnv } })
    const run = { child, stdout: '', stderr: '' }
    for (const stream of ['stdout', 'stderr'])
      child[stream].setEncoding('utf8').on('data', (text) => (run[stream] += text))
    run.exited = once(child, 'close').then(([code, signal]) => ({ ...run, code, signal }))
    run.stop = (signal = 'SIGKILL') => (child.kill(signal), run.exited)
    running.push(run)
    return run
  }

  function sessionFile() {
    const sessions = path.join(agentDir, 'sessions')
    const files = readdirSync(sessions, { recursive: true }).filter((f) => f.endsWith('.jsonl'))
    return path.join(sessions, files.sort()[0])
  }

  return {
    ...{ home, cwd, env, command, configure, sessionFile },
    requests: provider.requests,
    /** The entries of the oldest session. */
    entries: () => readFileSync(sessionFile(), 'utf8').trim().split('\n').map(JSON.parse),
    /** Runs pi to its end. */
    run(args, moreEnv, input) {
      const run = start(args, moreEnv)
      run.child.stdin.end(input)
      return run
    },
    rpc: (args = [], moreEnv) => driveRpc(start(['--mode', 'rpc', ...args], moreEnv)),
    /** Has `close` end something else that runs in this home, before it removes the home. */
    stopsWith: (stop) => running.push({ stop }),
    async close() {
      await Promise.all(running.map((run) => run.stop()))
      provider.close()
      await rm(home, { recursive: true, force: true, maxRetries: 10 })
    },
  }
}
