// A hook's line is the only one that we can show, and the hook runs before the turn's end is
// recorded. So the engine's own step is tried on the error, and its notices are the forecast.
import { step, turnEndOf } from '../../core/public.ts'
import type { ResumeState, Route, Situation, TurnEnd } from '../../core/public.ts'
import { causeOf, noticeText } from '../../ports/host.ts'

/** The error gives the reset's minute. The rollout will add its second, so no margin is due. */
const exactly = (end: TurnEnd): TurnEnd => {
  const { ending } = end
  if (ending.kind !== 'stopped' || !ending.stop.reset) return end
  const reset = { ...ending.stop.reset, precision: 'second' } as const
  return { ...end, ending: { ...ending, stop: { ...ending.stop, reset } } }
}

/** What will be done if this error ends the turn. Empty if there is nothing to say. */
export const forecast = (
  error: string,
  route: Route,
  state: ResumeState,
  situation: Situation,
): string => {
  const { now, zone } = situation
  const outcome = { kind: 'failed', failure: { text: error } } as const
  const end = exactly(turnEndOf('forecast', route, { items: [], outcome, endedAt: now, zone }))
  const notices = step(state, { kind: 'ended', end, relief: null }, situation).effects.flatMap(
    (effect) => (effect.kind === 'notify' ? [effect.notice] : []),
  )
  const told = notices.filter(({ kind }) => ['waiting', 'held', 'gave-up'].includes(kind))
  const words = told.map((notice) => noticeText(notice, situation)).filter(Boolean)
  if (words.length === 0) return ''
  const cancel = told[0]?.kind === 'waiting' ? [`to cancel: turnkeeper cancel ${state.agent}`] : []
  const line = [...words, ...cancel].join(' · ')
  return causeOf(end.ending) === 'limit' ? line : `If Codex gives up: ${line}`
}
