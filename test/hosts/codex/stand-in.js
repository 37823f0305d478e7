// A process that looks like Codex to `ps`, and runs the built hook as Codex does.
import { execFileSync, spawn } from 'node:child_process'
import { randomUUID } from 'node:crypto'
import { once } from 'node:events'
import * as fs from 'node:fs'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { fileURLToPath } from 'node:url'
import { WebSocketServer } from 'ws'

const PLUGIN = new URL('../../../adapters/codex/dist/marketplace/turnkeeper', import.meta.url)

const PROGRAM = `
const hooks = new Map()
require('readline').createInterface(process.stdin).on('line', (line) => {
  const [id, command, input] = JSON.parse(line)
  if (!command) return hooks.get(id).kill()
  const start = performance.now()
  const ran = require('child_process').execFile('sh', ['-c', command], (_, out, err) =>
    console.log(JSON.stringify([id, { code: ran.exitCode, out, err, ms: performance.now() - start }])))
  ran.stdin.on('error', () => {}).end(input)
  hooks.set(id, ran)
})`

export const DAEMON = ['app-server', '--listen', 'unix://']
export const THREAD = '01a2e12d-90c7-7fd1-8846-7ec0ba9df2ab'

/** The daemon's socket, with one idle thread in an open terminal. It emits each method asked for. */
function serveDaemon(home, goal) {
  const terminal = createServer().listen(0, '127.0.0.1')
  const results = {
    initialize: () => ({}),
    'turn/start': () => ({}),
    'thread/goal/get': () => ({ goal: goal.status ? goal : null }),
    'thread/goal/set': ({ status }) => ({ goal: Object.assign(goal, { status }) }),
    'thread/turns/list': () => ({ data: [{ id: 'turn' }] }),
    'turn/interrupt': () => ({}),
    'thread/read': () => ({ thread: { status: { type: 'idle' } } }),
    'mcpServerStatus/list': () => ({
      data: [{ httpOrigin: `http://127.0.0.1:${terminal.address().port}` }],
    }),
  }
  fs.mkdirSync(`${home}/.codex/app-server-control`, { recursive: true })
  const server = createServer().listen(`${home}/.codex/app-server-control/app-server-control.sock`)
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (line) => {
      const { id, method, params } = JSON.parse(line)
      const result = results[method]?.(params)
      if (id)
        socket.send(JSON.stringify(result ? { id, result } : { id, error: { message: 'no' } }))
      server.emit(method, params)
    }),
  )
  server.quit = () => terminal.close()
  return server.on('close', server.quit)
}

export function startStandIn(args, settings = {}) {
  // A socket's path may be only a hundred bytes long.
  const home = fs.mkdtempSync(path.join(tmpdir(), 'tk-'))
  const goal = { status: null }
  const daemon = serveDaemon(home, goal)
  const [plugin, data] = [`${home}/plugin's $folder`, `${home}/data`]
  const rollout = `${home}/.codex/sessions/rollout-${THREAD}.jsonl`
  fs.mkdirSync(path.dirname(rollout))
  fs.writeFileSync(rollout, '')
  fs.cpSync(fileURLToPath(PLUGIN), `${plugin}/1`, { recursive: true })
  const files = { codex: PROGRAM, 'empty.cjs': '' }
  for (const [name, text] of Object.entries({
    ...files,
    'settings.json': JSON.stringify(settings),
  }))
    fs.writeFileSync(path.join(home, name), text)

  const env = {
    HOME: home,
    TURNKEEPER_HOME: home,
    PLUGIN_ROOT: `${plugin}/1`,
    PLUGIN_DATA: data,
    TZ: 'UTC',
  }
  const options = {
    env: { ...env, PATH: `${home}/bin:${path.dirname(process.execPath)}:/usr/bin:/bin` },
    detached: true,
  }
  const codex = spawn(process.execPath, [`${home}/codex`, ...args], options)
  const lines = createInterface(codex.stdout).on('line', (line) => lines.emit(...JSON.parse(line)))
  const runs = async (command, input, subagent) => {
    const id = randomUUID()
    const pasted = command.replaceAll('${PLUGIN_ROOT}', () => env.PLUGIN_ROOT)
    codex.stdin.write(`${JSON.stringify([id, pasted, input])}\n`)
    // Codex ends the hooks of a turn that is interrupted.
    const end = ({ threadId }) =>
      threadId === subagent && codex.stdin.write(`${JSON.stringify([id])}\n`)
    daemon.on('turn/interrupt', end)
    const [ran] = await once(lines, id)
    daemon.off('turn/interrupt', end)
    return ran
  }
  const { hooks } = JSON.parse(fs.readFileSync(`${plugin}/1/hooks/hooks.json`, 'utf8'))
  const common = { session_id: THREAD, transcript_path: rollout, cwd: home }
  const isWatched = () => fs.existsSync(`${data}/${THREAD}.socket`)

  /** Takes an event's own fields, or the whole input as text. */
  const hook = (event) =>
    runs(
      hooks[event.hook_event_name ?? 'PostModelRequest'][0].hooks[0].command,
      typeof event === 'string' ? event : JSON.stringify({ ...common, ...event }),
      event.agent_id,
    )
  const record = (type, payload, file = rollout) =>
    fs.appendFileSync(file, `${JSON.stringify({ timestamp: new Date(), type, payload })}\n`)
  const prompt = async (message) => {
    const ran = await hook({ hook_event_name: 'UserPromptSubmit', prompt: message })
    record('event_msg', { type: 'user_message', message })
    return ran
  }

  const stop = (seconds) => {
    const error = { message: `Rate limit reached. Try again in ${seconds}s.` }
    record('event_msg', { type: 'task_complete', error })
  }
  const remove = () => fs.rmSync(plugin, { recursive: true, force: true })

  return {
    daemon,
    goal,
    stop,
    remove,
    quit: daemon.quit,
    /** Whether a hook has been told to wait. Only that starts Node before a request. */
    isHolding: () =>
      execFileSync('ps', ['-Aww', '-o', 'args=']).includes(`${env.PLUGIN_ROOT}/hook.cjs`),
    escape: () => record('event_msg', { type: 'turn_aborted' }),
    /** A command runs no hook. */
    enter: (text, session_id = THREAD) =>
      fs.appendFileSync(
        `${home}/.codex/history.jsonl`,
        `${JSON.stringify({ session_id, ts: 1, text })}\n`,
      ),
    isWatched,
    hook,
    prompt,
    subagent: { agent_id: 'helper', transcript_path: `${home}/subagent.jsonl` },
    bareNode: () => runs('exec node "$HOME/empty.cjs"', '{}'),
    /** Makes a command fail as one that is not installed does. */
    uninstall: (name) => {
      fs.mkdirSync(`${home}/bin`)
      fs.writeFileSync(`${home}/bin/${name}`, '#!/bin/sh\nexit 127', { mode: 0o755 })
    },
    /** Meets a short limit and takes the resume prompt, after which the work is unattended. */
    async resumed() {
      await prompt('work')
      stop(1)
      const [{ input }] = await once(daemon, 'turn/start')
      await prompt(input[0].text)
    },
    /** Records a reply that ran a tool, with its five-hour window. `paid` says that there are credits. */
    replied: ({ percent, resetsAt, paid = false }, file = rollout) => {
      const call_id = randomUUID()
      const output = 'output '.repeat(1000)
      record(
        'response_item',
        { type: 'function_call', call_id, name: 'exec_command', arguments: '{}' },
        file,
      )
      record('response_item', { type: 'function_call_output', call_id, output }, file)
      const primary = { used_percent: percent, window_minutes: 300, resets_at: resetsAt / 1000 }
      const rate_limits = { primary, credits: { has_credits: paid, unlimited: false } }
      record('event_msg', { type: 'token_count', rate_limits }, file)
    },
    /** A watcher leaves once its plugin is removed. */
    async close() {
      codex.stdin.end()
      remove()
      while (isWatched()) await new Promise((resolve) => setTimeout(resolve, 50))
      daemon.close()
      await fs.promises.rm(home, { recursive: true, maxRetries: 5 })
    },
  }
}
