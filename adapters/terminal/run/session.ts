// Tells the engine what a CLI's session records, and hears from it when to resume.
import type { ResumeSettings, Route } from '../../../core/public.ts'
import { createTurnkeeper, type TurnkeeperPorts } from '../../../ports/public.ts'
import type { ResumableRun, SessionEnd } from '../../agent-cli/index.ts'
import { machineFolder, sharedFolder } from '../../node/index.ts'
import type { Terminal } from '../command.ts'
import type { RunDisplay } from './display.ts'

/** A session is taken for deleted only when this many looks in a row have not found it. */
const MOST_MISSES = 3

/** The engine, for one session whose agent is a process only while it works. */
export interface Session {
  /** Reports a launch that is running or has succeeded. */
  readonly working: (id: string, end: SessionEnd) => Promise<void>
  /** Reports a stop. Resolves to the prompt when it is time to resume, or else to null. */
  readonly stopped: (id: string, end: SessionEnd) => Promise<string | null>
  /** Gives up any wait, and its place in the queue, without a word. */
  readonly close: () => Promise<void>
}

export const createSession = (
  run: ResumableRun,
  route: Route,
  settings: () => ResumeSettings,
  display: RunDisplay,
  { clock, env }: Terminal,
): Session => {
  const startedAt = clock.now()
  let lastReply = startedAt
  let misses = 0
  let agent: string | undefined

  /** Someone may have continued the session by hand meanwhile, archived it or deleted it. */
  const look: TurnkeeperPorts['host']['look'] = async (id, { at }) => {
    const end = await run.endOf(id)
    misses = end ? 0 : misses + 1
    if (!end && misses < MOST_MISSES) throw new Error('the session could not be read')
    if (!end || end.archived) return { status: 'archived', since: 'nothing' }
    return { status: 'idle', since: end.turn.endedAt === at ? 'nothing' : 'other' }
  }

  const shared = sharedFolder(machineFolder('state', env))
  const engine = createTurnkeeper({ clock, settings, shared, host: { look } })
  const unsubscribe = engine.subscribe((event) => {
    if (event.kind === 'changed') display.countDown(event.view.wait)
    else if ('text' in event) display.say(event.text)
  })

  /** Passes on the usage figures. Resolves to whether the model has replied since the last time. */
  const takeIn = async (id: string, { turn, usage, repliedAt = 0 }: SessionEnd) => {
    const isNewReply = repliedAt > lastReply
    lastReply = Math.max(lastReply, repliedAt)
    if (!agent) await engine.turnStarted((agent = id), 'user', startedAt)
    if (usage?.windows[0] && (isNewReply || turn.outcome.kind === 'failed'))
      await engine.quota.learn([{ kind: 'usage', route, at: turn.endedAt, ...usage }])
    return isNewReply
  }

  return {
    working: async (id, end) => {
      if (end.turn.outcome.kind !== 'failed' && (await takeIn(id, end)))
        await engine.replied(id, route)
    },
    stopped: async (id, end) => {
      const turn = { ...end.turn, progressed: await takeIn(id, end) }
      return (await engine.holdTurn(id, String(turn.endedAt), route, turn))?.resumed ?? null
    },
    close: async () => {
      unsubscribe()
      display.countDown(null)
      if (agent) await engine.archived(agent)
      await engine.close()
    },
  }
}
