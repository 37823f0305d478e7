// One detached process for each thread that is working or stopped. Hooks reach it on a socket in
// its working folder. Its wait is only in memory, so nothing is left to fire once it has gone.
import { existsSync, rmSync, unwatchFile, watchFile, writeFile } from 'node:fs'
import { createServer, type Socket } from 'node:net'
import path from 'node:path'
import { setTimeout as sleep } from 'node:timers/promises'
import { createKeyQueue, jsonIn } from '../../ports/host.ts'
import { HookEvent } from './events.ts'
import { codexAt } from './processes.ts'
import { openSession, type Session } from './session.ts'

const CHECK_MS = 2000
const FOLLOW_MS = 100

/** It stays this long after a turn, so that the next prompt need not start another. */
const IDLE_MS = 5 * 60_000

/** Holds each version of the plugin, and goes when that is removed. */
const INSTALLED = path.dirname(__dirname)

const SOCKET = `${process.argv[2] ?? ''}.sock`
/** Exists while there is a line for a hook to show. */
const NEWS = `${process.argv[2] ?? ''}.news`
const inOrder = createKeyQueue()
const ignore = (): void => undefined

/** The session, and the Codex process and the rollout that it was last heard from. */
let current: { session: Session | null; codex: number; rollout: string } | undefined

const follow = (): void => void inOrder('', async () => current?.session?.follow()).catch(ignore)

/** A thread can be reopened in another Codex. A daemon that restarted is the same one to us. */
const sessionFor = async (event: HookEvent): Promise<Session | null> => {
  if (current?.codex === event.codex) return current.session
  const codex = await codexAt(event.codex)
  const isRestart = codex?.kind === 'daemon' && current?.session?.kind === 'daemon'
  if (isRestart && (await current?.session?.check()) !== 'closed') return current?.session ?? null
  await current?.session?.close()
  return codex && openSession(codex, event, () => writeFile(NEWS, '', ignore))
}

const answer = async (message: string): Promise<string> => {
  const event = jsonIn(message)
  if (!HookEvent.is(event)) return ''
  const { codex, transcript_path: rollout } = event
  // A daemon that is being replaced must not be taken for a new host of the thread.
  if (event.hook_event_name === 'SessionEnd' && codex !== current?.codex) return ''
  const session = await sessionFor(event)
  if (rollout !== current?.rollout) {
    if (current) unwatchFile(current.rollout)
    watchFile(rollout, { interval: FOLLOW_MS }, follow)
  }
  current = { session, codex, rollout }
  const lines = (await session?.hear(event)) ?? []
  rmSync(NEWS, { force: true })
  return lines.join('\n')
}

const serve = (socket: Socket): void => {
  let message = ''
  socket.setEncoding('utf8').on('error', ignore)
  socket.on('data', (text: string) => (message += text))
  socket.on('end', () => {
    inOrder('', () => answer(message)).then(
      (lines) => socket.end(lines),
      () => socket.end(),
    )
  })
}

const watch = async (): Promise<void> => {
  // The hook that started us found nobody there.
  rmSync(SOCKET, { force: true })
  process.umask(0o077)
  const server = createServer({ allowHalfOpen: true }, serve).listen(SOCKET)
  for (let busyAt = Date.now(); Date.now() < busyAt + IDLE_MS && existsSync(INSTALLED);) {
    await sleep(CHECK_MS)
    const asked = current?.session
    const state = current && ((await asked?.check()) ?? 'closed')
    if (state === 'closed' && asked === current?.session) break
    if (state === 'busy') busyAt = Date.now()
  }
  server.close()
  await inOrder('', async () => {
    await current?.session?.follow().catch(ignore)
    await current?.session?.close()
  })
  rmSync(NEWS, { force: true })
}

void watch().finally(() => process.exit())
