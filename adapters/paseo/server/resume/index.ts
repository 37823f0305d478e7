// Joins the daemon to the resumer.
import { EventEmitter } from 'node:events'
import { noticeSentence, RESUME_DEFAULTS, resumeSettingsFrom } from '../../../../core/index.ts'
import type { ResumeState, Sentence, TurnEnd } from '../../../../core/index.ts'
import { createResumer, type Resumer } from '../../../../ports/index.ts'
import { fileClaims, fileStore, systemClock } from '../../../node/index.ts'
import { act, NOTICE_ROW, resumeSettings, watchBoard } from '../../shared/resume.ts'
import { CLOSING_MS, detach, log, RPC_PATIENCE_MS, within } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { createBoard, type Board } from './board.ts'
import { hostOf, type Host } from './host.ts'
import { followTurns } from './turns.ts'

/** Another feature that follows what agents do. */
export interface Listener {
  readonly turnEnded: (agent: string, end: TurnEnd) => void
  readonly changed: (state: ResumeState) => void
}

/** What other features may use of this one. */
export interface Resuming {
  /** Resolves once the settings are read. Before that, the resumer must not be touched. */
  readonly ready: Promise<void>
  readonly resumer: Resumer
  readonly host: Host
  readonly board: Board
  /** Adds a muted row to an agent's timeline. */
  readonly say: (agent: string, sentence: Sentence) => void
  readonly listen: (listener: Listener) => void
  readonly close: () => Promise<void>
}

const EVENTS = { continue: 'continue', 'resume-when-renewed': 'arm', cancel: 'cancel' } as const

const UNREAD_SETTINGS =
  'the Resuming settings could not be read, so automatic resume is off until you reset them'

export const serveResuming = (daemon: Daemon): Resuming => {
  let settings = resumeSettingsFrom(RESUME_DEFAULTS)
  const listeners: Listener[] = []
  const notices = new EventEmitter<Record<string, [failure: string | null]>>()
  const board = createBoard(daemon.roster)
  const host = hostOf(daemon, () => settings.templates)

  const say = (agent: string, data: Sentence): void =>
    daemon.addRow(agent, { kind: NOTICE_ROW.kind, version: NOTICE_ROW.version, data })
  const warn = (agent: string, problem: string): void => {
    log(`${agent}: ${problem}`)
    board.warn(problem)
    say(agent, { text: `turnkeeper: ${problem}`, at: null })
  }

  const resumer = createResumer({
    clock: systemClock,
    store: fileStore(daemon.folder('waits')),
    claim: fileClaims(daemon.folder('claims')),
    host,
    settings: () => settings,
    display: {
      show: (state) => {
        board.show(state)
        for (const { changed } of listeners) changed(state)
      },
      warn,
      notify: (agent, _, notice) => {
        if (notice.kind === 'offered') return
        const sentence = noticeSentence(notice)
        say(agent, sentence)
        const failed = notice.kind === 'gave-up' || notice.kind === 'not-cancelled'
        notices.emit(`of ${agent}`, failed ? sentence.text : null)
        // Rows do not outlive the daemon, and an archived agent gets none.
        if (notice.kind !== 'waiting') log(`${agent}: ${sentence.text}`)
      },
    },
  })

  const ready = daemon.settings(resumeSettings, (preferences) => {
    settings = preferences ? resumeSettingsFrom(preferences) : { ...settings, automatic: false }
    board.warn(preferences ? null : UNREAD_SETTINGS)
    for (const { agent } of board.states()) void resumer.stateOf(agent)
  })
  const started = ready.then(resumer.start)
  const onEnd = (agent: string, end: TurnEnd): void =>
    listeners.forEach(({ turnEnded }) => turnEnded(agent, end))
  const drained = followTurns({ daemon, resumer, host, ready, warn, onEnd })

  /** Resolves to what went wrong, if a send or a cancel failed. */
  const press = async (
    agent: string,
    kind: 'continue' | 'arm' | 'cancel',
  ): Promise<string | null> => {
    let failure: string | null = null
    const heard = new Promise((resolve) =>
      notices.once(`of ${agent}`, (text) => resolve((failure = text))),
    )
    const { phase } = await resumer.tell(agent, { kind })
    if (phase.kind === 'sending') await heard
    return failure
  }

  daemon.stream(watchBoard, (stream) =>
    detach(Promise.all([started, daemon.connected]).then(() => board.watch(stream))),
  )
  daemon.answer(act, async ({ agentId, turn, action }) => {
    await ready
    const { phase } = await resumer.stateOf(agentId)
    // A tap on a turn that another app has since dealt with must not act on the next one.
    if (!('end' in phase) || phase.end.id !== turn) return {}
    // A closed agent shows no rows, so a failure has to reach the user as the pill's own.
    const failure = await within(RPC_PATIENCE_MS, press(agentId, EVENTS[action]))
    if (failure) throw new Error(failure)
    return {}
  })

  const close = async (): Promise<void> => {
    await within(CLOSING_MS, drained())
    await resumer.close()
  }
  return { ready, resumer, host, board, say, close, listen: (each) => void listeners.push(each) }
}
