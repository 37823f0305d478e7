// A mod that is loaded for one launch, and asks us before each further request of the turn.
import { once } from 'node:events'
import { mkdir, mkdtemp, rm, writeFile } from 'node:fs/promises'
import { createServer } from 'node:http'
import { tmpdir } from 'node:os'
import path from 'node:path'
import { json } from 'node:stream/consumers'
import * as t from 'io-ts'
import type { Usage } from '../../../core/public.ts'
import type { RunContext, StepGate, StepListener } from '../headless/driver.ts'
import { decoded, maybe } from '../transcripts/decode.ts'
import { planWindows } from './usage.ts'

const PAUSE = 'pause'

/** Claude Code reads the `$` calls from the source. If we cannot be reached, the work goes on. */
const modFor = (socket: string): string => `
const socketPath = ${JSON.stringify(socket)}
export function register(on) {
  on('turn.step', async function* ($, e, next) {
    if (e.index > 0) {
      const body = JSON.stringify((await $.session.usage()).rateLimits)
      const asked = $.http.fetch('http://turnkeeper/step', { method: 'POST', body, socketPath })
      const answer = await asked.catch(() => null)
      if (answer?.text === '${PAUSE}') await $.turn.abort({ turnId: e.turnId })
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

/** A mod is not told of extra usage, but a reply that a full window did not stop was paid for. */
const usageIn = (body: unknown): Usage => {
  const windows = planWindows(
    (decoded(RateLimits, body) ?? []).map(({ kind: id, percentUsed: usedPct, resetsAt }) => ({
      id,
      usedPct,
      resetsAt,
    })),
  )
  return { windows, paid: windows.some(({ usedPercent }) => usedPercent >= 100) }
}

export const gateSteps = async ({ env }: RunContext, listener: StepListener): Promise<StepGate> => {
  const folder = await mkdtemp(path.join(env.TMPDIR || tmpdir(), 'turnkeeper-'))
  const socket = path.join(folder, 's')
  const server = createServer((request, response) => {
    const answer = async (): Promise<string> => {
      await listener.replied(usageIn(await json(request)))
      return request.url === '/step' && !(await listener.mayGoOn()) ? PAUSE : ''
    }
    void answer()
      .catch(() => '')
      .then((text) => response.end(text))
  })
  const close = async (): Promise<void> => {
    server.close().closeAllConnections()
    await rm(folder, { recursive: true, force: true })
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
  return { args: [`--plugin-dir=${plugin}`], ifOrphaned: ['rm', '-rf', '--', folder], close }
}
