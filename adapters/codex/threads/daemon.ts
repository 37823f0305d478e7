// A thread in the daemon that plain `codex` shares between its terminals.
import { once } from 'node:events'
import { connect } from 'node:net'
import * as t from 'io-ts'
import { openCodexThreads } from '../../agent-cli/index.ts'
import { isProcessAlive } from '../../node/index.ts'
import { codexTerminals } from '../processes.ts'
import { askDaemon as rpc } from './daemon-link.ts'
import { KEPT_MS, moveGoal, sharesTerminal, wokeAt, type Thread } from './thread.ts'

/** A terminal opens its thread again this soon after the daemon restarts. */
const REOPENED_MS = 15_000

const Status = t.partial({ type: t.string, activeFlags: t.UnknownArray })
const Read = t.type({ thread: t.type({ status: Status }) })
const Turns = t.type({ data: t.array(t.type({ id: t.string })) })
const Servers = t.type({ data: t.array(t.type({ httpOrigin: t.string })) })

/** A terminal serves some tools to the threads that it loads, so its port names it. 0 if unknown. */
const portOf = async (threadId: string): Promise<number> => {
  const params = { threadId, serverName: 'codex_tui', detail: 'toolsAndAuthOnly' }
  const servers = await rpc('mcpServerStatus/list', params).catch(() => null)
  const origin = Servers.is(servers) ? servers.data[0]?.httpOrigin : ''
  return Number(/^http:\/\/127\.0\.0\.1:(\d+)$/.exec(origin ?? '')?.[1] ?? 0)
}

const isListening = async (port: number): Promise<boolean> => {
  const socket = connect(port, '127.0.0.1')
  const isOpen = await once(socket, 'connect').then(Boolean, () => false)
  socket.destroy()
  return isOpen
}

const interrupt = async (threadId: string): Promise<unknown> => {
  const turns = await rpc('thread/turns/list', { threadId, limit: 1 })
  return rpc('turn/interrupt', { threadId, turnId: Turns.is(turns) ? turns.data[0]?.id : null })
}

export const daemonThread = (threadId: string): Thread => {
  /** That of its terminal. One that joined the thread while it was loaded has none that we can learn. */
  let port = 0
  /** Then it is one of these, which were open when the user last wrote. */
  let terminals: readonly string[] = []
  let [heardAt, leftAt, loadedAt] = [0, 0, Date.now()]
  let hasQuit = false
  /** By us, for the stop that stands. After that stop the goal is the user's. */
  let isGoalPaused = false

  const read = async () => {
    const answer = await rpc('thread/read', { threadId }).catch(() => null)
    return Read.is(answer) ? answer.thread.status : null
  }

  const noticeQuitting = async (): Promise<void> => {
    const open = terminals.filter(isProcessAlive)
    if (open.length < terminals.length) [leftAt, hasQuit] = [Date.now(), open.length === 0]
    terminals = open
    if (port) hasQuit ||= !(await isListening(port))
  }

  return {
    status: async () => {
      const status = await read()
      if (status?.type === 'active') return status.activeFlags?.length ? 'awaiting-user' : 'running'
      return /^(idle|systemError)$/.test(status?.type ?? '') ? 'idle' : 'unsure'
    },
    isClosed: async () => {
      await noticeQuitting()
      const type = openCodexThreads(process.env, threadId)?.length || (await read())?.type
      // A terminal that is open waits for the daemon to come back.
      if (type ? type !== 'notLoaded' : port || terminals.length > 0) loadedAt = Date.now()
      return hasQuit || Date.now() > loadedAt + REOPENED_MS
    },
    mayBeLeft: async (stoppedAt) => {
      // Nothing says which terminal went to a thread that was open already, so it may be this one's.
      const [last] = (openCodexThreads() ?? []).toSorted((a, b) => b.joinedAt - a.joinedAt)
      const switchedAt = last && last.id !== threadId && last.joinedAt > heardAt ? last.joinedAt : 0
      const goneAt = Math.max(leftAt, switchedAt)
      // The daemon counts its minute from the end of a turn that ran on after its terminal left.
      if (goneAt > 0 && Date.now() < Math.max(goneAt, stoppedAt, wokeAt()) + KEPT_MS) return true
      return sharesTerminal(threadId, stoppedAt, async ({ id, openedAt }) => {
        const theirs = await portOf(id)
        return port ? theirs === port : theirs > 0 && openedAt > heardAt
      })
    },
    // The daemon also reports the end of a session when it restarts.
    heard: async (event) => {
      if (event !== 'end') isGoalPaused = false
      if (event === 'end' || (event === 'failure' && heardAt > 0)) return
      port = await portOf(threadId)
      if (port && !(await isListening(port))) port = 0
      terminals = port ? [] : await codexTerminals()
      heardAt = Date.now()
      leftAt = port || terminals.length > 0 ? 0 : heardAt
      hasQuit = false
    },
    resume: async (text) => {
      const stopped = isGoalPaused ? 'paused' : 'usageLimited'
      isGoalPaused = false
      if (await moveGoal(rpc, threadId, stopped, 'active')) return
      await rpc('turn/start', { threadId, input: [{ type: 'text', text }] })
    },
    // A turn that we held open would keep the thread loaded after the user had left it.
    pause: async () => {
      isGoalPaused = await moveGoal(rpc, threadId, 'active', 'paused')
      await interrupt(threadId)
    },
    endSubagents: (ids) => Promise.allSettled(ids.map(interrupt)).then(() => true),
  }
}
