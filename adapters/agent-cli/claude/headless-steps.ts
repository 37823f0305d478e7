// A mod that is loaded for one launch, and asks us before each further request of the turn.
import { once } from 'node:events'
import { mkdir, writeFile } from 'node:fs/promises'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import * as t from 'io-ts'
import type { Usage } from '../../../core/public.ts'
import { isWindows } from '../../node/index.ts'
import { temporaryFolder } from '../completion/isolated.ts'
import { optionIn, type CommandLine } from '../headless/command-line.ts'
import type { RunContext, StepGate, StepListener } from '../headless/driver.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import { printingEvents, readEvents } from './headless-events.ts'
import { planWindows } from './usage.ts'

const PAUSE = 'pause'

/** What a subagent of Claude Code's answers in place of a request that a guard holds. */
export const UNFINISHED = 'This subagent was paused to save usage, and its task is not finished.'

/** Claude Code reads the `$` calls from the source. If we cannot be reached, the work goes on. */
const modFor = (socket: string): string => `
const socketPath = ${JSON.stringify(socket)}
let steps = 0
export function register(on) {
  on('turn.step', async function* ($, e, next) {
    if (steps++ > 0) {
      const body = JSON.stringify((await $.session.usage()).rateLimits)
      const asked = $.http.fetch('http://turnkeeper/step', { method: 'POST', body, socketPath })
      const answer = await asked.catch(() => null)
      const { turnId, index, agentId } = e
      // A subagent's turn cannot be aborted, so its step is answered with no request.
      if (answer?.text === '${PAUSE}' && agentId) {
        yield { kind: 'text', index: 0, text: '${UNFINISHED}' }
        return { turnId, index, answer: '${UNFINISHED}', toolUses: [], stopReason: 'end_turn', usage: null }
      }
      if (answer?.text === '${PAUSE}') await $.turn.abort({ turnId })
    }
    return yield* next(e)
  })
  on('turn.complete', async ($, e, next) => {
    if (e.reason === 'answer') {
      const body = JSON.stringify((await $.session.usage()).rateLimits)
      const told = $.http.fetch('http://turnkeeper/end', { method: 'POST', body, socketPath })
      await told.catch(() => null)
    }
    return next(e)
  })
}
`

const RateLimits = t.array(
  t.type({ kind: t.string, percentUsed: t.number, resetsAt: maybe(t.string) }),
)

/** A mod is not told of extra usage, but past a full window only that gets a reply. */
const usageIn = (body: unknown): Usage => {
  const limits = decoded(RateLimits, body) ?? []
  const windows = planWindows(
    limits.map(({ kind, percentUsed, resetsAt }) => ({ id: kind, usedPct: percentUsed, resetsAt })),
  )
  return { windows, paid: windows.some(({ usedPercent }) => usedPercent >= 100), inferred: true }
}

export const gateSteps = async (
  { env }: RunContext,
  line: CommandLine,
  listener: StepListener,
  ifPaid: boolean,
): Promise<StepGate> => {
  /** The mod has every reply's windows, but only an event knows whether they are paid for. */
  let announced: Usage | undefined
  const events = readEvents(line, (usage) => void listener.replied((announced = usage)))
  const isStream = optionIn(line, '--output-format')?.value === 'stream-json'
  const output = isStream
    ? { args: line.args, onOutput: events.write }
    : ifPaid
      ? { args: printingEvents(line), onOutput: events.write, printed: events.printed }
      : { args: line.args }

  // Node takes milliseconds to load it, which every other command would pay.
  const { createServer } = await import('node:http')
  const { folder, ifOrphaned, remove } = await temporaryFolder(env)
  const socket = isWindows ? `\\\\.\\pipe\\${path.basename(folder)}` : path.join(folder, 's')
  const server = createServer((request, response) => {
    const answer = async (): Promise<string> => {
      const usage = usageIn(await json(request))
      await listener.replied(
        announced?.paid ? announced : { ...usage, paid: usage.paid && !announced },
      )
      return request.url === '/step' && !(await listener.mayGoOn()) ? PAUSE : ''
    }
    void answer()
      .catch(() => '')
      .then((text) => response.end(text))
  })
  const close = async (): Promise<void> => {
    server.close().closeAllConnections()
    await remove()
  }

  const plugin = path.join(folder, 'plugin')
  const files = {
    '.claude-plugin/plugin.json': JSON.stringify({ name: 'turnkeeper-run', version: '1.0.0' }),
    'hooks/hooks.json': JSON.stringify({ modules: ['./register.js'] }),
    'hooks/register.js': modFor(socket),
  }
  try {
    for (const [name, text] of Object.entries(files)) {
      await mkdir(path.dirname(path.join(plugin, name)), { recursive: true })
      await writeFile(path.join(plugin, name), text)
    }
    await once(server.listen(socket), 'listening')
  } catch (error) {
    await close()
    throw error
  }
  const args = [`--plugin-dir=${plugin}`, ...output.args]
  return { ...output, args, ifOrphaned, close }
}
