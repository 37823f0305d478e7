// Codex runs this at each prompt and after each request, and waits for it. It hands the event to the
// thread's watcher and shows the answer. Whatever goes wrong, it ends soon and with code 0.
import { existsSync, mkdirSync, readFileSync, writeSync } from 'node:fs'

const PATIENCE_MS = 8000
const RETRY_MS = 15

/** Null if no watcher listens. */
const tell = async (socket: string, message: string): Promise<string | null> => {
  const { connect } = await import('node:net')
  return new Promise((resolve) => {
    let answer = ''
    connect(socket)
      .on('data', (chunk) => (answer += chunk.toString()))
      .on('end', () => resolve(answer))
      .on('error', () => resolve(null))
      .setEncoding('utf8')
      .end(message)
  })
}

const relay = async (): Promise<void> => {
  const json: unknown = JSON.parse(readFileSync(0, 'utf8'))
  const event: Readonly<Record<string, unknown>> = { ...(typeof json === 'object' && json) }
  const { session_id: thread, hook_event_name: name } = event
  const folder = process.env.PLUGIN_DATA
  // Subagents have an id of their own, and hidden threads no rollout.
  if (event.agent_id || !event.transcript_path || !folder) return
  if (typeof thread !== 'string' || !/^[\w-]{1,64}$/.test(thread)) return

  // The watcher learns of a success from the rollout, so it is asked only if it has news to show.
  if (event.status === 'completed' && !existsSync(`${folder}/${thread}.news`)) return

  // A socket's whole path may be no longer than about a hundred bytes.
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  process.chdir(folder)
  const message = JSON.stringify({ ...event, codex: process.ppid })
  let answer = await tell(`${thread}.sock`, message)
  if (answer === null && (name === 'UserPromptSubmit' || event.status === 'failed')) {
    const { startWatcher } = await import('./start.ts')
    if (!(await startWatcher(thread))) return
    while ((answer = await tell(`${thread}.sock`, message)) === null)
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
  }

  // These two reach the screen. Plain output at a prompt would reach the model.
  if (answer && name === 'UserPromptSubmit') writeSync(1, JSON.stringify({ systemMessage: answer }))
  else if (answer) writeSync(2, answer)
}

const leave = (): never => process.exit(0)

setTimeout(leave, PATIENCE_MS)
relay().then(leave, leave)
