// One detached process for each thread that is working or stopped. Hooks reach it on a socket.
// Its wait is only in memory, so nothing is left to fire once it has gone.
import { randomUUID } from 'node:crypto'
import { existsSync, rmSync, unwatchFile, watchFile, writeFileSync } from 'node:fs'
import { createServer, type IncomingMessage, type ServerResponse } from 'node:http'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import { createKeyQueue } from '../../ports/host.ts'
import { isProcessAlive, isWindows } from '../node/index.ts'
import { HookEvent, type Answer } from './events.ts'
import { ASKS, SOCKET } from './files.ts'
import { codexAbove, type Codex } from './processes.ts'
import { openSession, type Session } from './session.ts'

const CHECK_MS = 2000
const FOLLOW_MS = 100

/** It stays this long after a turn, so that the next prompt need not start another. */
const IDLE_MS = 5 * 60_000

/** Holds each version of the plugin, and goes when that is removed. */
const INSTALLED = path.dirname(__dirname)

const inOrder = createKeyQueue()
const ignore = (): void => undefined

let session: Session | null | undefined
/** The Codex that has the thread, until it says that it has closed it. */
let codex: Codex | null = null
let rollout = ''
/** The hooks that we keep waiting. */
const holds = new Set<ServerResponse>()

let wasRemoved = false
const isRemoved = (): boolean => (wasRemoved ||= !existsSync(INSTALLED))

const follow = (): void => void inOrder('', async () => session?.follow()).catch(ignore)

const ask = (isWanted: boolean): void =>
  isWanted && !isRemoved() ? writeFileSync(ASKS, '') : rmSync(ASKS, { force: true })

/** A thread can be reopened in another Codex. A daemon that restarted is the same one to us. */
const findCodex = async (event: HookEvent, parent: number): Promise<void> => {
  codex = await codexAbove(parent)
  const isRestart = codex?.kind === 'daemon' && session?.kind === 'daemon'
  if (isRestart && (await session?.check()) !== 'closed') return
  await session?.close()
  session = codex && (await openSession(codex, event, ask))
}

/** `parent` is the id of the process that ran the hook. */
const answer = async (event: unknown, parent: number): Promise<Answer> => {
  if (!HookEvent.is(event)) return ''
  if (event.agent_id) return session?.hear(event) ?? ''
  if (event.hook_event_name === 'SessionEnd') codex = null
  else if (!codex || !isProcessAlive(codex.identity)) await findCodex(event, parent)
  if (event.transcript_path !== rollout) {
    if (rollout) unwatchFile(rollout)
    watchFile((rollout = event.transcript_path), { interval: FOLLOW_MS }, follow)
  }
  return session?.hear(event) ?? ''
}

const serve = async (request: IncomingMessage, response: ServerResponse): Promise<string> => {
  const event = await json(request)
  const said = await inOrder('', () => answer(event, Number(request.headers.parent)))
  if (typeof said === 'string') return said
  holds.add(response.on('close', () => holds.delete(response)))
  const canWait = request.url !== '/at-once'
  response.writeHead(canWait ? 200 : 503).flushHeaders()
  return canWait ? said(() => !response.destroyed) : ''
}

const watch = async (): Promise<void> => {
  // The hook that started us found nobody there.
  rmSync(SOCKET, { force: true })
  process.umask(0o077)
  const address = isWindows ? `\\\\.\\pipe\\turnkeeper-${randomUUID()}` : SOCKET
  const server = createServer((request, response) => {
    void serve(request, response).then(
      (said) => response.end(said),
      () => response.end(),
    )
  }).listen(address)
  if (isWindows) writeFileSync(SOCKET, address)
  for (let busyAt = Date.now(); Date.now() < busyAt + IDLE_MS;) {
    await sleep(CHECK_MS)
    // With the plugin gone, nothing would guard a request that we let go.
    if (isRemoved() && holds.size === 0) break
    if (isRemoved()) await inOrder('', async () => session?.callOff())
    const state = await inOrder('', async () => (session === null ? 'closed' : session?.check()))
    if (state === 'closed') break
    if (state === 'busy') busyAt = Date.now()
  }
  server.close()
  await inOrder('', async () => {
    await session?.follow().catch(ignore)
    await session?.close()
  })
  for (const file of [ASKS, ...(isWindows ? [SOCKET] : [])]) rmSync(file, { force: true })
}

void watch().finally(() => process.exit())
