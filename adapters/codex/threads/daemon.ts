// A thread in the daemon that plain `codex` shares between its terminals.
import { realpathSync } from 'node:fs'
import { connect } from 'node:net'
import { homedir } from 'node:os'
import path from 'node:path'
import * as t from 'io-ts'
import WebSocket from 'ws'
import { jsonIn } from '../../../ports/host.ts'
import { isProcessAlive } from '../../node/index.ts'
import { codexTerminals } from '../processes.ts'
import { GREETING, moveGoal, Reply, resultOf } from './thread.ts'
import type { Presence, Rpc, Thread } from './thread.ts'

const PATIENCE_MS = 10_000

/** The daemon keeps a thread for a minute after its terminal has left, and does not say so. */
const KEPT_MS = 65_000

/** A terminal opens its thread again this soon after the daemon restarts. */
const REOPENED_MS = 15_000

const SOCKET = 'app-server-control/app-server-control.sock'

const Read = t.type({
  thread: t.type({
    status: t.intersection([
      t.type({ type: t.string }),
      t.partial({ activeFlags: t.UnknownArray }),
    ]),
  }),
})

const Turns = t.type({ data: t.array(t.type({ id: t.string })) })

/** Each request has its own connection, as the daemon may restart. None subscribes to the thread. */
const rpc: Rpc = (method, params) =>
  new Promise<t.TypeOf<typeof Reply> | undefined>((resolve, reject) => {
    const file = realpathSync(path.join(process.env.CODEX_HOME || `${homedir()}/.codex`, SOCKET))
    const options = { createConnection: () => connect(file), perMessageDeflate: false }
    const socket = new WebSocket('ws://localhost/', options)
    const deadline = setTimeout(() => socket.terminate(), PATIENCE_MS)
    socket.on('error', reject)
    socket.on('open', () => {
      for (const each of [...GREETING, { id: 2, method, params }]) socket.send(JSON.stringify(each))
    })
    socket.on('message', (data: Buffer) => {
      const message = jsonIn(data.toString())
      if (!Reply.is(message)) return
      resolve(message)
      socket.close()
    })
    socket.on('close', () => {
      clearTimeout(deadline)
      resolve(undefined)
    })
  }).then(resultOf)

export const daemonThread = (threadId: string): Thread => {
  /** Those that were open when the user last wrote. One of them shows this thread. */
  let terminals: readonly string[] = []
  let leftAt = 0
  let hasQuit = false
  let missingSince: number | undefined
  let isGoalPaused = false

  const presence = async (): Promise<Presence> => {
    const answer = await rpc('thread/read', { threadId }).catch(() => null)
    const status = Read.is(answer) ? answer.thread.status : null
    const now = Date.now()
    const open = terminals.filter(isProcessAlive)
    if (open.length < terminals.length) [leftAt, hasQuit] = [now, open.length === 0]
    terminals = open
    // A turn runs on after the user quits, and is followed to its end.
    if (status?.type === 'active') return status.activeFlags?.length ? 'asking' : 'running'
    if (hasQuit) return 'closed'

    const isLoaded = status !== null && /^(idle|systemError)$/.test(status.type)
    const isMissing = status ? !isLoaded : open.length === 0
    missingSince = isMissing ? (missingSince ?? now) : undefined
    if (missingSince && now > missingSince + REOPENED_MS) return 'closed'
    return isLoaded && now > leftAt + KEPT_MS ? 'idle' : 'unsure'
  }

  return {
    presence,
    // The daemon also reports the end of a session when it restarts.
    heard: async (event) => {
      if (event === 'end' || (event === 'failure' && terminals.some(isProcessAlive))) return
      const hadLeft = event === 'failure' && (hasQuit || terminals.length > 0)
      terminals = await codexTerminals()
      hasQuit = hadLeft && terminals.length === 0
      leftAt = hadLeft || terminals.length === 0 ? Date.now() : 0
    },
    resume: async (text) => {
      const stopped = isGoalPaused ? 'paused' : 'usageLimited'
      isGoalPaused = false
      if (await moveGoal(rpc, threadId, stopped, 'active')) return
      await rpc('turn/start', { threadId, input: [{ type: 'text', text }] })
    },
    pause: async () => {
      const turns = await rpc('thread/turns/list', { threadId, limit: 1 })
      const turnId = Turns.is(turns) ? turns.data[0]?.id : undefined
      isGoalPaused = await moveGoal(rpc, threadId, 'active', 'paused')
      await rpc('turn/interrupt', { threadId, turnId })
    },
  }
}
