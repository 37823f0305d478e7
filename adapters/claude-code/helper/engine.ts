// Gives the engine its ports, and shows its news in Claude Code.
import path from 'node:path'
import type { Look, ResumeSettings, TurnEnd } from '../../../core/public.ts'
import { createCountdown, createKeyQueue } from '../../../ports/host.ts'
import { createTurnkeeper, type Turnkeeper } from '../../../ports/public.ts'
import { claudeFolder, cliUsage } from '../../agent-cli/index.ts'
import * as node from '../../node/index.ts'
import type { Mod, Saved, Snapshot } from '../link.ts'
import { hasMovedAway, onGrowth, setPinned } from './background.ts'

const NOT_PINNED =
  '◦ Claude Code stops this session after an idle hour · to keep the wait, press Left and then Ctrl+T'

/** In the plugin's own data, so that a shared folder that fails costs only the sharing. */
const CLAIMS = 'plugins/data/turnkeeper-turnkeeper/claims'

export interface Engine {
  readonly engine: Turnkeeper
  readonly settings: () => ResumeSettings
  readonly close: () => Promise<void>
}

interface Conversation {
  /** The id that it had before any move. Two processes that both had it share its claims. */
  readonly agent: string
  readonly saved: Saved | null
  readonly latest: () => Snapshot
  readonly look: (end: TurnEnd) => Promise<Look>
  readonly send: (text: string) => Promise<void>
}

export const openEngine = async (mod: Mod, conversation: Conversation): Promise<Engine> => {
  const { agent, saved, latest, look, send } = conversation
  const { id: session, job } = latest()
  let { state = null, hasPinned = false } = saved ?? {}
  let isClosing = false

  const save = (text: string | null): Promise<void> =>
    mod.save({
      agent,
      session,
      job,
      hasPinned,
      transcript: latest().transcript,
      state: (state = text),
    })

  /** The process that now has the conversation has its wait too. */
  const leaveIfMoved = async (): Promise<boolean> => {
    const hasMoved = await hasMovedAway(latest().transcript)
    if (hasMoved) await engine.close()
    return hasMoved
  }

  const user = { env: process.env, home: node.homeFolder() }
  const claim = node.fileClaims(path.join(claudeFolder(user), CLAIMS))
  const machine = node.machinePorts({
    overrides: { names: { continue: '/autoresume now' } },
    warn: (problems) => mod.log(problems),
    describe: () => {
      const moved = session !== agent && { session, earlier: [agent] }
      return { host: 'claude', cwd: latest().cwd, losesWait: !job, ...moved }
    },
  })
  const engine = createTurnkeeper({
    ...machine,
    usage: cliUsage('claude'),
    host: {
      look: (_, end) => leaveIfMoved().then(() => look(end)),
      send: (_, text) => send(text),
    },
    store: {
      keys: () => Promise.resolve(state === null ? [] : [agent]),
      read: () => Promise.resolve(state),
      write: (_, text) => save(text),
      remove: () => save(null),
      setAside: () => save(null),
    },
    claim: async (id) => isClosing || (!(await leaveIfMoved()) && claim(id)),
  })

  const inOrder = createKeyQueue()
  let isWaiting: boolean | undefined
  /** Pins a background session while it waits. A pin that the user made is left alone. */
  const keepAlive = (waits: boolean): Promise<void> =>
    inOrder(agent, async () => {
      if (!job || waits === isWaiting) return
      isWaiting = waits
      const hasChanged = (waits || hasPinned) && (await setPinned(job, waits))
      hasPinned = waits && (hasPinned || hasChanged)
      await save(state)
    }).catch(() => (waits ? mod.log(NOT_PINNED) : undefined))

  const countDown = createCountdown(machine.clock, machine.settings, (text) =>
    mod.status(text ?? null),
  )
  engine.subscribe((event) => {
    if (event.kind === 'changed') {
      countDown(event.view.wait)
      void keepAlive(event.view.wait !== null)
    }
    // The prompt that resumes is its own notice.
    else if (event.kind === 'notice' && event.notice.kind === 'resumed') return
    else if ('text' in event && event.text.trim() !== '') mod.log(event.text)
  })
  onGrowth(() => latest().transcript, leaveIfMoved)
  await engine.start()

  const close = async (): Promise<void> => {
    // This cancel only tells other processes not to count on the wait. It is neither claimed nor
    // saved, as a reload ends the helper in the same way, and the next one then goes on.
    isClosing = true
    if (!job && !(await leaveIfMoved())) await engine.act(agent, 'cancel')
    await Promise.all([engine.close(), keepAlive(false)])
  }
  return { engine, settings: machine.settings, close }
}
