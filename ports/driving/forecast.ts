// For a host that can show a line only before a turn's end is recorded. The machine's own step is
// tried on the error, and its notices are the forecast.
import * as core from '../../core/index.ts'
import type { Notice, TurnEnd } from '../../core/index.ts'
import type { Parts } from './parts.ts'
import type { Turnkeeper } from './turnkeeper-api.ts'

const TOLD: readonly Notice['kind'][] = ['waiting', 'held', 'gave-up']

/** An error may give only the reset's minute. The record will add its second, so no margin is due. */
const exactly = (end: TurnEnd): TurnEnd => {
  const { ending } = end
  if (ending.kind !== 'stopped' || !ending.stop.reset) return end
  const reset = { ...ending.stop.reset, precision: 'second' } as const
  return { ...end, ending: { ...ending, stop: { ...ending.stop, reset } } }
}

export const forecastBy =
  ({ quota, resumer, situation }: Parts): Turnkeeper['forecast'] =>
  async (agent, route, error) => {
    const [state] = await Promise.all([resumer.stateOf(agent), quota.refresh()])
    const given = { ...situation(), deduplicates: false }
    const outcome = { kind: 'failed', failure: { text: error } } as const
    const turn = { items: [], outcome, endedAt: given.now, zone: given.zone }
    const end = exactly(core.turnEndOf('forecast', route, turn))
    const told = core
      .step(state, { kind: 'ended', end }, given)
      .effects.flatMap((effect) => (effect.kind === 'notify' ? [effect.notice] : []))
      .filter(({ kind }) => TOLD.includes(kind))
    const text = told
      .map((notice) => core.noticeText(notice, given))
      .filter(Boolean)
      .join(' · ')
    const isLimit = core.causeOf(end.ending) === 'limit'
    const wait = told[0]?.kind === 'waiting' ? told[0].wait : null
    const resume = wait && { at: wait.until, prompt: core.promptText(end, wait, given) }
    return text === '' ? null : { text, isLimit, waits: wait !== null, resume }
  }
