// A thread that a terminal runs itself, as under `--no-daemon`. Only Codex's saved queue reaches it.
import { randomUUID } from 'node:crypto'
import { setTimeout as sleep } from 'node:timers/promises'
import * as t from 'io-ts'
import { jsonIn } from '../../../ports/host.ts'
import { captureProcess, isProcessAlive } from '../../node/index.ts'
import { GREETING, moveGoal, Reply, resultOf, type Rpc, type Thread } from './thread.ts'

const PATIENCE_MS = 15_000

/** Codex looks at its queue every ten seconds. */
const TAKEN_MS = 22_000

const Queued = t.type({ queuedSubmission: t.type({ id: t.string }) })

/** A private server, which loads no thread and so starts no turn. */
const rpc: Rpc = async (method, params) => {
  const lines = [...GREETING, { id: 2, method, params }].map((each) => `${JSON.stringify(each)}\n`)
  const replyIn = (text: string) => text.split('\n').map(jsonIn).find(Reply.is)
  const { stdout } = await captureProcess('codex', ['app-server'], {
    input: lines.join(''),
    until: (text) => replyIn(text) !== undefined,
    signal: AbortSignal.timeout(PATIENCE_MS),
  })
  return resultOf(replyIn(stdout))
}

export const inProcessThread = (threadId: string, codex: string): Thread => {
  let hasEnded = false
  let prompts = 0
  const isOpen = (): boolean => !hasEnded && isProcessAlive(codex)

  return {
    presence: () => Promise.resolve(isOpen() ? 'idle' : 'closed'),
    heard: (event) => {
      hasEnded = event === 'end'
      if (event === 'prompt') prompts++
      return Promise.resolve()
    },
    resume: async (text, hasMoved) => {
      const [before, input] = [prompts, [{ type: 'text', text }]]
      const message = { threadId, input, clientUserMessageId: randomUUID() }
      const queued = await rpc('thread/queue/add', message)
      const deadline = Date.now() + TAKEN_MS
      while (isOpen() && Date.now() < deadline && !(await hasMoved())) await sleep(100)

      // A message that is left in the queue would fire after the user's turn, or at the next opening.
      if (Queued.is(queued)) {
        const queuedSubmissionId = queued.queuedSubmission.id
        await rpc('thread/queue/delete', { threadId, queuedSubmissionId })
      }
      if (!(await hasMoved())) throw new Error('Codex did not take the message')
      if (isOpen() && prompts === before) await moveGoal(rpc, threadId, 'usageLimited', 'active')
    },
  }
}
