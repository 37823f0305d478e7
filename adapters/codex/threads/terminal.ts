// A thread that a terminal runs itself, as under `--no-daemon`. Only Codex's saved queue reaches it,
// and nothing can interrupt it, so a turn that must not go on yet is kept waiting for our hook.
import { randomUUID } from 'node:crypto'
import { existsSync, readFileSync, rmSync, writeFileSync } from 'node:fs'
import { setTimeout as sleep } from 'node:timers/promises'
import * as t from 'io-ts'
import { codexRequest, codexResult } from '../../agent-cli/index.ts'
import { captureProcess, homeFolder, isProcessAlive } from '../../node/index.ts'
import { QUEUED } from '../files.ts'
import { MESSAGE, watchFor } from '../history.ts'
import type { Codex } from '../processes.ts'
import { moveGoal, sharesTerminal, type Rpc, type Thread } from './thread.ts'

const PATIENCE_MS = 15_000

/** Codex looks at its queue every ten seconds. */
const TAKEN_MS = 22_000

const Queued = t.type({ queuedSubmission: t.type({ id: t.string }) })
const Deleted = t.type({ deleted: t.literal(true) })

/** A private server, which loads no thread and so starts no turn. */
const rpc: Rpc = async (method, params) => {
  const signal = AbortSignal.timeout(PATIENCE_MS)
  // Our own folder goes when the plugin is removed.
  const options = { ...codexRequest(method, params), cwd: homeFolder(), signal }
  return codexResult((await captureProcess('codex', ['app-server'], options)).stdout)
}

/** Our message in Codex's queue. One that is `unwanted` could not be deleted in time, or not yet. */
interface Offer {
  readonly text: string
  /** Its id in the queue, or null if it could not be added. */
  readonly added: Promise<string | null>
  stage: 'queued' | 'unwanted' | 'taken' | 'deleted'
}

const unmark = (): void => rmSync(QUEUED, { force: true })

/** True, once, for the prompt that a watcher left in Codex's queue when it was killed. */
export const takeLeftOver = (prompt: string): boolean => {
  const isLeftOver = existsSync(QUEUED) && readFileSync(QUEUED, 'utf8') === prompt
  if (isLeftOver) unmark()
  return isLeftOver
}

export const terminalThread = (threadId: string, codex: Codex): Thread => {
  let hasEnded = false
  let promptedAt = 0
  let hasWritten = watchFor(MESSAGE, threadId)
  let offered: Offer | undefined
  /** Ends the hook that Codex is waiting for. */
  let release: ((sent: string | null) => void) | undefined

  const isOpen = (): boolean => !hasEnded && isProcessAlive(codex.identity)
  const hold = (): Promise<string | null> => {
    hasWritten = watchFor(MESSAGE, threadId)
    return new Promise((resolve) => (release = resolve))
  }

  const endHold = (sent: string | null): void => {
    release?.(sent)
    release = undefined
  }

  const offer = (text: string): Promise<string | null> => {
    const message = { threadId, input: [{ type: 'text', text }], clientUserMessageId: randomUUID() }
    writeFileSync(QUEUED, text)
    const added = rpc('thread/queue/add', message).then(
      (answer) => (Queued.is(answer) ? answer.queuedSubmission.id : null),
      () => null,
    )
    offered = { text, added, stage: 'queued' }
    return added
  }

  /** A message that is left in the queue would fire after the user's turn, or at the next opening. */
  const withdraw = async (): Promise<boolean> => {
    endHold(null)
    const ours = offered
    if (ours?.stage !== 'queued') return ours?.stage === 'deleted'
    ours.stage = 'unwanted'
    const id = await ours.added
    const params = { threadId, queuedSubmissionId: id }
    const isGone = !id || Deleted.is(await rpc('thread/queue/delete', params).catch(() => null))
    if (!isGone) return false
    ours.stage = 'deleted'
    if (ours === offered) unmark()
    return true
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
      // A paused turn must not be let go when its thread is closed. After a failure, no hook waits.
      if (event === 'failure' || (hasEnded && !offered)) release = undefined
      if (event !== 'failure') await withdraw()
    },
    resume: async (text) => {
      const isQueued = () => offered?.stage === 'queued'
      const added = release ? null : await (isQueued() ? offered?.added : offer(text))
      const deadline = added ? Date.now() + TAKEN_MS : 0
      while (isQueued() && isOpen() && Date.now() < deadline) await sleep(50)
      if (!release) {
        await withdraw()
        throw new Error('Codex did not take the message')
      }
      endHold(text)
      await moveGoal(rpc, threadId, 'usageLimited', 'active')
    },
    pause: () => {
      offered = undefined
      return hold()
    },
    endSubagents: () => Promise.resolve(!isProcessAlive(codex.identity)),
    ahead: {
      offer,
      withdraw,
      hasMessage: async () => release !== undefined && hasWritten(),
      taken: (prompt) => {
        if (prompt !== offered?.text || !['queued', 'unwanted'].includes(offered.stage)) return null
        offered.stage = 'taken'
        unmark()
        return hold()
      },
    },
  }
}
