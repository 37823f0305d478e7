import { endingOf } from '../../../core/public.ts'
import type { ResumeSettings, Turn, Wait } from '../../../core/public.ts'
import { causeWords, createCountdown } from '../../../ports/host.ts'
import type { Terminal } from '../command.ts'
import { quote, say } from '../wording.ts'

const CLEAR_LINE = '\r\x1b[K'

/** Our own output during a run. All of it goes to standard error. */
export interface RunDisplay {
  readonly say: (text: string) => void
  /** On a terminal, counts down to the end of a wait. */
  readonly countDown: (wait: Wait | null) => void
}

export const createDisplay = (terminal: Terminal, settings: ResumeSettings): RunDisplay => {
  const stderr = terminal.stream('stderr')
  let shown = ''
  const draw = (text = ''): void => {
    if (!stderr.isTTY || terminal.env.TERM === 'dumb') return
    stderr.write(shown ? CLEAR_LINE + text : text)
    shown = text
  }
  return {
    countDown: createCountdown(terminal.clock, () => settings, draw),
    say: (text) => {
      const countdown = shown
      draw()
      say(terminal, text)
      draw(countdown)
    },
  }
}

/** How a turn ended, with its error. */
export const reasonOf = (turn: Turn): string => {
  const message = turn.outcome.kind === 'failed' && quote(turn.outcome.failure.text)
  return [causeWords(endingOf(turn)).headline, message].filter(Boolean).join(' · ')
}
