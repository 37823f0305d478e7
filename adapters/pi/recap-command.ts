// `/recap` and its arguments.
import { formatTime } from '../../ports/host.ts'
import type { Turnkeeper } from '../../ports/public.ts'
import { systemClock as clock } from '../node/index.ts'
import { recapText, type Display } from './display.ts'
import { RECAP_WORDS } from './names.ts'
import { say } from './session/lines.ts'
import type { Session } from './session/session.ts'

export const recap = async (
  { ctx, agent, journal }: Session,
  { recaps }: Turnkeeper,
  display: Display,
  args: string,
): Promise<void> => {
  const typed = args.trim().toLowerCase()
  const word = RECAP_WORDS.find((known) => known === typed)
  // A mistyped `local` must not send the conversation to a model.
  if (typed !== '' && !word) {
    say(ctx, `Usage: /recap [${RECAP_WORDS.join('|')}]`, 'warning')
    return
  }

  if (word === 'history') {
    const lines = (await recaps.view(agent)).history
      .map((each) => `${formatTime(each.at, clock.now(), clock.zone())} · ${recapText(each)}`)
      .reverse()
    say(ctx, lines.join('\n') || 'No recaps yet. /recap writes one.')
    return
  }

  display.explain([])
  const done = journal
    .insist(() => recaps.generate(agent, { local: word === 'local' }))
    .then(({ status, message, notes }) =>
      display.explain(status.kind === 'failed' && message ? [message] : notes),
    )
    // It can fail only because the session is gone.
    .catch(() => undefined)
  // With a UI, the user carries on meanwhile.
  if (!ctx.hasUI) await done
}
