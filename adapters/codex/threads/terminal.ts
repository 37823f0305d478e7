// A thread that a terminal runs itself, as under `--no-daemon`. Only Codex's saved queue reaches it,
// and nothing can interrupt it, so a turn that must not go on yet is kept waiting for our hook.
import { randomUUID } from 'node:crypto'
import { createReadStream, statSync } from 'node:fs'
import { text as textOf } from 'node:stream/consumers'
import { setTimeout as sleep } from 'node:timers/promises'
import * as t from 'io-ts'
import { codexFolder, codexRequest, codexResult } from '../../agent-cli/index.ts'
import { captureProcess, homeFolder, isProcessAlive } from '../../node/index.ts'
import type { Codex } from '../processes.ts'
import { moveGoal, sharesTerminal, type Rpc, type Thread } from './thread.ts'

const PATIENCE_MS = 15_000

/** Codex looks at its queue every ten seconds. */
const TAKEN_MS = 22_000

/** No hook runs for a message that is sent during a turn, but Codex adds it to this file at once. */
const HISTORY = `${codexFolder({ env: process.env, home: homeFolder() })}/history.jsonl`

const Queued = t.type({ queuedSubmission: t.type({ id: t.string }) })
const Deleted = t.type({ deleted: t.literal(true) })

/** A private server, which loads no thread and so starts no turn. */
const rpc: Rpc = async (method, params) => {
  const options = { ...codexRequest(method, params), signal: AbortSignal.timeout(PATIENCE_MS) }
  return codexResult((await captureProcess('codex', ['app-server'], options)).stdout)
}

/** Our message in the queue. `verdict` is what the engine sent, or null if it is not to go. */
interface Offer {
  readonly text: string
  readonly added: Promise<unknown>
  verdict?: string | null
  isTaken?: boolean
}

export const terminalThread = (threadId: string, codex: Codex): Thread => {
  let hasEnded = false
  let promptedAt = 0
  let historyBytes = 0
  let offered: Offer | undefined
  /** Ends the hook that Codex is waiting for. */
  let release: ((sent: string | null) => void) | undefined

  const isOpen = (): boolean => !hasEnded && isProcessAlive(codex.identity)
  const hold = (): Promise<string | null> => {
    historyBytes = statSync(HISTORY, { throwIfNoEntry: false })?.size ?? 0
    return new Promise((resolve) => (release = resolve))
  }

  const offer = (text: string): Offer => {
    const message = { threadId, input: [{ type: 'text', text }], clientUserMessageId: randomUUID() }
    return (offered = { text, added: rpc('thread/queue/add', message).catch(() => null) })
  }

  /** A message that is left in the queue would fire after the user's turn, or at the next opening. */
  const withdraw = async (): Promise<boolean> => {
    const ours = offered
    if (!ours || ours.verdict === null || (ours.isTaken && ours.verdict)) return false
    ours.verdict = null
    if (ours.isTaken) release?.(null)
    const added = await ours.added
    if (ours.isTaken) return false
    const params = { threadId, queuedSubmissionId: Queued.is(added) && added.queuedSubmission.id }
    const isGone = !added || Deleted.is(await rpc('thread/queue/delete', params).catch(() => null))
    if (isGone && offered === ours) offered = undefined
    return isGone
  }

  return {
    status: () => Promise.resolve('idle'),
    isClosed: () => Promise.resolve(!isOpen()),
    mayBeLeft: (stoppedAt) =>
      sharesTerminal(threadId, stoppedAt, ({ holder, openedAt }) =>
        holder === undefined ? openedAt > promptedAt : holder === codex.pid,
      ),
    heard: async (event) => {
      hasEnded = event === 'end'
      if (event === 'prompt' || promptedAt === 0) promptedAt = Date.now()
      await withdraw()
      if (event === 'prompt') release?.(null)
      release = undefined
    },
    resume: async (text) => {
      release?.(text)
      const wasPaused = release && !offered
      release = undefined
      if (wasPaused) return
      const ours = offered && offered.verdict === undefined ? offered : offer(text)
      ours.verdict = text
      const deadline = (await ours.added) ? Date.now() + TAKEN_MS : 0
      while (isOpen() && Date.now() < deadline && ours.verdict && !ours.isTaken) await sleep(100)
      if (!ours.isTaken) await withdraw()
      if (!ours.isTaken || !ours.verdict) throw new Error('Codex did not take the message')
      await moveGoal(rpc, threadId, 'usageLimited', 'active')
    },
    pause: () => {
      offered = undefined
      return hold()
    },
    ahead: {
      offer,
      withdraw,
      hasMessage: async () => {
        const added = release && textOf(createReadStream(HISTORY, { start: historyBytes }))
        return (await added?.catch(() => ''))?.includes(`"session_id":"${threadId}"`) ?? false
      },
      taken: (prompt) => {
        if (prompt !== offered?.text || offered.isTaken) return null
        offered.isTaken = true
        return offered.verdict === undefined ? hold() : Promise.resolve(offered.verdict)
      },
    },
  }
}
