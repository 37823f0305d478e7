// Codex runs this at each prompt and around each request, and waits for it. It hands the event to the
// thread's watcher and prints the answer. Whatever goes wrong, it ends soon and with code 0.
import { existsSync, mkdirSync, openSync, readFileSync, readSync } from 'node:fs'
import { rmSync, statSync, writeSync } from 'node:fs'

const PATIENCE_MS = 8000
const RETRY_MS = 15
const TAIL_BYTES = 128 * 1024

const isWindows = process.platform === 'win32'
const leave = (): never => process.exit(0)
const patience = setTimeout(leave, PATIENCE_MS)

/** Null if no watcher listens. One that has begun to answer may hold Codex for as long as it lives. */
const tell = async (socket: string, message: string): Promise<string | null> => {
  if (!existsSync(socket)) return null
  const { connect } = await import('node:net')
  return new Promise((resolve) => {
    let answer = ''
    connect(isWindows ? readFileSync(socket, 'utf8') : socket)
      .once('data', () => clearTimeout(patience))
      .on('data', (chunk) => (answer += chunk.toString()))
      .on('end', () => resolve(answer.trim()))
      .on('error', () => resolve(null))
      .setEncoding('utf8')
      .write(`${message}\n`)
  })
}

/** The percentage of the fullest window in the last reply. Infinity if that is not near the end. */
const usedIn = (rollout: string): number => {
  const tail = Buffer.alloc(TAIL_BYTES)
  const start = Math.max(0, statSync(rollout).size - TAIL_BYTES)
  readSync(openSync(rollout, 'r'), tail, 0, TAIL_BYTES, start)
  const counts = tail.toString('latin1').match(/"payload":\{"type":"token_count".*/g)
  const last = counts?.findLast((count) => count.includes('"used_percent":'))
  const percents = last?.match(/(?<="used_percent":)[\d.]+/g) ?? []
  return counts ? Math.max(0, ...percents.map(Number)) : Infinity
}

const relay = async (): Promise<void> => {
  const json: unknown = JSON.parse(readFileSync(0, 'utf8'))
  const event: Readonly<Record<string, unknown>> = { ...(typeof json === 'object' && json) }
  const { session_id: thread, hook_event_name: name, transcript_path: rollout, status } = event
  const folder = process.env.PLUGIN_DATA
  // Subagents have an id of their own, and hidden threads no rollout.
  if (event.agent_id || typeof rollout !== 'string' || !folder) return
  if (typeof thread !== 'string' || !/^[\w-]{1,64}$/.test(thread)) return

  // The watcher learns of a success from the rollout, and says when it wants to see requests.
  if (name === 'PostModelRequest' && status !== 'failed') return
  const asks = `${folder}/${thread}.asks`
  if (name === 'PreModelRequest' && !existsSync(asks)) return
  if (name === 'PreModelRequest' && usedIn(rollout) < Number(readFileSync(asks, 'utf8'))) return

  // A socket's path may be only a hundred bytes long. Windows cannot remove a working folder.
  mkdirSync(folder, { recursive: true, mode: 0o700 })
  process.chdir(isWindows ? `${process.execPath}/..` : folder)
  const files = isWindows ? `${folder}/${thread}` : thread
  const ask = () => tell(`${files}.sock`, JSON.stringify({ ...event, parent: process.ppid }))
  let answer = await ask()
  if (answer === null) rmSync(asks, { force: true })
  if (answer === null && (name === 'UserPromptSubmit' || status === 'failed')) {
    const { startWatcher } = await import('./start.ts')
    if (!(await startWatcher(files))) return
    while ((answer = await ask()) === null)
      await new Promise((resolve) => setTimeout(resolve, RETRY_MS))
  }
  if (answer) writeSync(name === 'UserPromptSubmit' ? 1 : 2, answer)
}

relay().then(leave, leave)
