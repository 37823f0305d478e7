// In place of Codex's own interface and its app servers. The file `sent` is a thread's queue.
import { spawn } from 'node:child_process'
import { once } from 'node:events'
import fs from 'node:fs'
import { createServer } from 'node:http'
import path from 'node:path'
import { createInterface } from 'node:readline'
import { Duplex } from 'node:stream'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { WebSocketServer } from 'ws'

const inHome = (...names) => path.join(process.env.CODEX_HOME ?? '', ...names)

const keep = ({ input }) => {
  fs.writeFileSync(inHome('sending'), input[0].text)
  fs.renameSync(inHome('sending'), inHome('sent'))
  return { queuedSubmission: { id: '1' } }
}

const answer = (methods, line, send) => {
  const { id, method, params } = JSON.parse(line)
  const result = { initialize: () => ({}), ...methods }[method]?.(params)
  if (id) send(JSON.stringify(result ? { id, result } : { id, error: { message: 'unsupported' } }))
}

/** `codex app-server`, which cannot start a turn in another process. */
export const privateServer = () =>
  createInterface(process.stdin).on('line', (line) =>
    answer({ 'thread/queue/add': keep }, line, console.log),
  )

/** `codex app-server proxy`, which carries WebSocket frames. */
export const proxy = () => {
  const methods = {
    'turn/start': keep,
    'thread/read': () => ({ thread: { status: { type: 'systemError' } } }),
    'mcpServerStatus/list': () => ({
      data: [{ httpOrigin: fs.readFileSync(inHome('origin'), 'utf8') }],
    }),
  }
  const server = createServer()
  new WebSocketServer({ server }).on('connection', (socket) =>
    socket.on('message', (line) => answer(methods, line, (reply) => socket.send(reply))),
  )
  server.emit('connection', Duplex.from({ readable: process.stdin, writable: process.stdout }))
}

/** Runs a hook of the plugin in the working folder as Codex does, and resolves to what it printed. */
const runHook = async (event) => {
  const [PLUGIN_ROOT, PLUGIN_DATA] = ['plugin/1', 'data'].map((name) => path.resolve(name))
  const { hooks } = JSON.parse(fs.readFileSync(`${PLUGIN_ROOT}/hooks/hooks.json`, 'utf8'))
  const { commandWindows } = hooks[event.hook_event_name][0].hooks[0]
  const env = { ...process.env, PLUGIN_ROOT, PLUGIN_DATA }
  const hook = spawn(commandWindows.replace('${PLUGIN_ROOT}', PLUGIN_ROOT), { shell: true, env })
  hook.stdin.end(JSON.stringify(event))
  return (await Promise.all([text(hook.stdout), text(hook.stderr)])).join('')
}

/** Meets a limit, and takes one more message. It looks for that every `pollMs`. */
export const limitedThread = async (id, rollout, record, pollMs) => {
  const common = { session_id: id, transcript_path: rollout, cwd: process.cwd() }
  const hook = (hook_event_name, more) => runHook({ ...common, hook_event_name, ...more })
  const terminal = createServer().listen(0, '127.0.0.1')
  await once(terminal, 'listening')
  fs.writeFileSync(inHome('origin'), `http://127.0.0.1:${terminal.address().port}`)
  const command = [String.raw`"C:\Program Files\Codex\codex.exe"`, ...process.argv.slice(2)]
  fs.writeFileSync(inHome(`command-${process.pid}`), command.join(' '))
  fs.writeFileSync(inHome('thread-writer-locks', `${id}.lock`), '')

  await hook('UserPromptSubmit', { prompt: 'Fix it.' })
  await hook('PreModelRequest')
  const error = 'Rate limit reached. Try again in 20s.'
  const line = await hook('PostModelRequest', { status: 'failed', error })
  const stoppedAt = Date.now()
  record({ type: 'task_complete', error: { message: error } })

  while (!fs.existsSync(inHome('sent'))) await sleep(pollMs)
  const prompt = fs.readFileSync(inHome('sent'), 'utf8')
  const verdict = await hook('UserPromptSubmit', { prompt })
  console.log(JSON.stringify({ line, prompt, verdict, waited: Date.now() - stoppedAt }))
  terminal.close()
}
