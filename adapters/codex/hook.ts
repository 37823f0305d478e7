// Codex runs this for an event that the thread's watcher must hear, and waits for it. It prints the
// watcher's answer. Whatever goes wrong, it ends with code 0, and soon unless it was told to hold.
import { existsSync, mkdirSync, readFileSync, rmSync, writeSync } from 'node:fs'
import { text } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { NOT_RESUMED } from './refusal.ts'

const PATIENCE_MS = 8000
const RETRY_MS = 15
const CHECK_MS = 1000

const isWindows = process.platform === 'win32'
const parent = process.ppid
const leave = (): never => process.exit(0)
const patience = setTimeout(leave, PATIENCE_MS)

/** What a watcher held must not go when that dies. A request can only be kept, until Codex ends us. */
const keepBack = async (name: unknown): Promise<string> => {
  while (name === 'PreModelRequest') {
    await sleep(CHECK_MS)
    // This throws once Codex has gone.
    process.kill(parent, 0)
  }
  return name === 'UserPromptSubmit' ? NOT_RESUMED : ''
}

/** Null if no watcher listens. One that has begun to answer may hold Codex for as long as it lives. */
const tell = async (socket: string, event: string, name: unknown): Promise<string | null> => {
  if (!existsSync(socket)) return null
  const { request } = await import('node:http')
  const socketPath = isWindows ? readFileSync(socket, 'utf8') : socket
  const options = { socketPath, method: 'POST', headers: { parent }, agent: false }
  return new Promise((resolve) => {
    request(options, (response) => {
      clearTimeout(patience)
      resolve(text(response).catch(() => keepBack(name)))
    })
      .on('error', () => resolve(null))
      .end(event)
  })
}

const relay = async (): Promise<void> => {
  const input = readFileSync(0, 'utf8')
  const json: unknown = JSON.parse(input)
  const event: Readonly<Record<string, unknown>> = { ...(typeof json === 'object' && json) }
  const { session_id: thread, hook_event_name: name, status } = event
  const folder = process.env.PLUGIN_DATA
  // Hidden threads have no rollout.
  if (typeof event.transcript_path !== 'string' || !folder) return
  if (typeof thread !== 'string' || !/^[\w-]{1,64}$/.test(thread)) return

  // The watcher says when it wants to see requests. It hears nothing else of a subagent.
  const asks = `${folder}/${thread}.asks`
  if (name === 'PreModelRequest' ? !existsSync(asks) : event.agent_id) return
  if (name === 'PostModelRequest' && status !== 'failed') return

  // A socket's path may be only a hundred bytes long. Windows cannot remove a working folder.
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  process.chdir(isWindows ? `${process.execPath}/..` : folder)
  const files = isWindows ? `${folder}/${thread}` : thread
  const isPrompt = name === 'UserPromptSubmit'
  const ask = () => tell(`${files}.socket`, input, name)
  let answer = await ask()
  if (answer === null) rmSync(asks, { force: true })
  if (answer === null && (isPrompt || status === 'failed')) {
    const { startWatcher } = await import('./start.ts')
    if (!(await startWatcher(files))) return
    while ((answer = await ask()) === null) await sleep(RETRY_MS)
  }
  if (answer) writeSync(isPrompt ? 1 : 2, answer)
}

relay().then(leave, leave)
