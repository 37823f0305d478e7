// We never resume a subagent, so one that a guard holds is kept waiting for its hook.
import { setTimeout as sleep } from 'node:timers/promises'
import type { Route } from '../../core/public.ts'
import type { Turnkeeper } from '../../ports/public.ts'
import type { Answer, HookEvent } from './events.ts'
import { readRollout } from './rollout.ts'

const CHECK_MS = 1000

/** Answers a subagent that is about to make a request. Once held, it also waits for its parent. */
export const guardSubagent = async (
  engine: Turnkeeper,
  route: Route,
  { session_id: parent, transcript_path: rollout }: HookEvent,
  isUnattended: () => boolean,
  isCalledOff: () => boolean,
): Promise<Answer> => {
  const { usage: windows = [], paid = false, repliedAt } = (await readRollout(rollout)) ?? {}
  if (repliedAt) await engine.sawUsage(route, { windows, paid, inferred: true }, repliedAt)
  if (!(await engine.isHeldBack(parent, route))) return ''

  const isHeld = async () =>
    (await engine.isHeldBack(parent, route)) ||
    (await engine.view(parent)).standing ||
    isCalledOff()
  return async (isWaiting) => {
    while (isWaiting() && isUnattended() && (await isHeld())) await sleep(CHECK_MS)
    return ''
  }
}
