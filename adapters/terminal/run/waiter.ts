import { endingOf, type Look, type ResumeSettings } from '../../../core/index.ts'
import { createResumer, type Clock, type Store } from '../../../ports/index.ts'
import type { SessionEnd } from '../../agent-cli/index.ts'
import type { RunDisplay } from './display.ts'

/** The shared resumer, for one agent that is a process only while it works. */
export interface Waiter {
  /** Resolves to the prompt once it is time to resume, or to undefined if that will not happen. */
  readonly after: (end: SessionEnd, reread: Reread) => Promise<string | undefined>
  readonly cancel: () => void
  readonly close: () => Promise<void>
}

type Reread = () => Promise<SessionEnd | undefined>

const AGENT = 'run'

/** A session is taken for deleted only when this many looks in a row have not found it. */
const MOST_MISSES = 3

const nothing = (): Promise<void> => Promise.resolve()

/** A wait ends with this process, and no other knows of it, so there is nothing to save or claim. */
const NO_STORE: Store = {
  keys: () => Promise.resolve([]),
  read: () => Promise.resolve(null),
  write: nothing,
  remove: nothing,
  setAside: nothing,
}

/** Someone may have continued the session by hand meanwhile, or deleted it. */
const lookAt = (now: SessionEnd | undefined, stoppedAt: number): Look =>
  now
    ? { status: 'idle', since: now.turn.endedAt === stoppedAt ? 'nothing' : 'other' }
    : { status: 'archived', since: 'nothing' }

export const waiterOf = (
  clock: Clock,
  settings: () => ResumeSettings,
  display: RunDisplay,
): Waiter => {
  let misses = 0
  let current: { reread: Reread; settle: (prompt?: string) => void } | undefined

  const resumer = createResumer({
    clock,
    settings,
    store: NO_STORE,
    claim: () => Promise.resolve(true),
    host: {
      look: async (_, end) => {
        const now = await current?.reread()
        misses = now ? 0 : misses + 1
        if (!now && misses < MOST_MISSES) throw new Error('the session could not be read')
        return lookAt(now, end.at)
      },
      send: (_, text) => Promise.resolve(current?.settle(text)),
    },
    display: {
      notify: (_, text) => display.say(text),
      warn: (_, problem) => display.say(problem),
      show: (state) => {
        display.show(state)
        if (state.phase.kind === 'idle' || state.phase.kind === 'offered') current?.settle()
      },
    },
  })

  return {
    after: async ({ turn, progressed }, reread) => {
      const at = turn.endedAt
      if (progressed) await resumer.tell(AGENT, { kind: 'progressed', at })
      const prompt = new Promise<string | undefined>((settle) => (current = { reread, settle }))
      const end = { id: String(at), at, ending: endingOf(turn), provider: AGENT, model: '' }
      const { phase } = await resumer.tell(AGENT, { kind: 'ended', end })
      return phase.kind === 'waiting' ? prompt : undefined
    },
    cancel: () => void resumer.tell(AGENT, { kind: 'cancel' }),
    close: resumer.close,
  }
}
