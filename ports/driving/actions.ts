// What the user asks for: to continue or cancel, to change model, or to hand over.
import * as E from 'fp-ts/lib/Either.js'
import * as core from '../../core/index.ts'
import type { Notice } from '../../core/index.ts'
import type { Parts } from './parts.ts'
import type { UserActions } from './turnkeeper-api.ts'
import type { Turns } from './turns.ts'

const FAILURES: readonly Notice['kind'][] = ['gave-up', 'expired', 'delayed', 'not-cancelled']

/** Once the engine has `closed`, no send will settle, so none is waited for. */
export const createActions = (
  parts: Parts,
  { report }: Turns,
  closed: Promise<void>,
): UserActions => {
  const { call, subscribe, situation, viewOf, withoutOurs, noteAbsence } = parts
  const { quota, resumer, recapper, fallbacks } = parts

  const act: UserActions['act'] = async (agent, action, turn) => {
    const notices: { notice: Notice; text: string }[] = []
    let settle = (): void => undefined
    const unsubscribe = subscribe((event) => {
      if (event.agent !== agent) return
      if (event.kind === 'notice') notices.push(event)
      if (event.kind === 'changed' && !core.isUnsettled(event.view.state)) settle()
    })
    const { state } = await report(agent, async () => {
      const isOnShow =
        turn === undefined || core.lastEndOf(await resumer.stateOf(agent))?.id === turn
      notices.length = 0
      if (!isOnShow) return { kind: 'reachable' }
      if (typeof action === 'object') return { kind: 'arm-at', until: action.resumeAt }
      return { kind: action }
    })
    if (action === 'continue' && core.isUnsettled(state))
      await call(
        () => Promise.race([closed, new Promise<void>((resolve) => (settle = resolve))]),
        2 * core.MINUTE,
      )()
    unsubscribe()
    const { notice = null, text = '' } = notices.at(-1) ?? {}
    const failed = notice !== null && FAILURES.includes(notice.kind)
    return { view: viewOf(await resumer.stateOf(agent)), notice, text, failed }
  }

  return {
    act,
    standIns: async (agent, provider) =>
      fallbacks
        ? core.standIns(agent, provider, await fallbacks.catalogue(agent), situation())
        : [],
    switchModel: async (agent, typed) => {
      const name = fallbacks && core.modelNamed(await fallbacks.catalogue(agent), typed)
      if (!name) return `${core.safeLine(typed, 200)} is not a provider/model with credentials`
      const switched = await call(() => fallbacks.switchTo(agent, name, null))()
      return E.isLeft(switched) ? switched.left : null
    },
    modelChanged: async (agent) => (await fallbacks?.chosen(agent)) ?? true,

    targets: async (from, providers) => {
      await quota.measure()
      return core.handoverTargets(from, providers, situation())
    },
    brief: async (agent, input) => {
      const [recap] = (await recapper.view(agent)).history
      return core.handoverBrief({ ...input, items: withoutOurs(input.items), recap })
    },
    handOver: async ({ from, providers, choice, ...handover }) => {
      const offered = core.handoverTargets(from, providers)
      const problem = core.choiceProblem(offered, choice)
      if (problem !== null) return { kind: 'refused', why: 'choice', problem }
      const result = await resumer.handOver(handover)
      const end = core.lastEndOf(await resumer.stateOf(handover.source))
      const label = offered.find(({ id }) => id === choice.provider)?.label
      if (result.kind === 'created' && end)
        for (const agent of [handover.source, result.agent]) noteAbsence(agent, end, label)
      return result
    },
  }
}
