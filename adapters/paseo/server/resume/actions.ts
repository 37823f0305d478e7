// Passes on what the user presses.
import { guardProblem, noticeSentence, resumeAllAction } from '../../../../ports/host.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { act, checkGuard, resumeAll } from '../../shared/resume.ts'
import { detach, RPC_PATIENCE_MS, within } from '../daemon/calls.ts'
import type { Plugin } from '../plugin.ts'

export const serveActions = ({ daemon, engine, settings, started }: Plugin): void => {
  daemon.answer(act, async ({ agentId, turn, action }) => {
    await started
    const result = await within(RPC_PATIENCE_MS, engine.act(agentId, action, turn))
    // A closed agent shows no rows, so a failure has to reach the user as the pill's own.
    if (result?.failed && result.notice)
      throw new Error(noticeSentence(result.notice, settings.resume()).text)
    return {}
  })

  const armEach = async (stops: readonly { agentId: string; turn: string }[]): Promise<void> => {
    await started
    for (const { agentId, turn } of stops) {
      const action = resumeAllAction((await engine.view(agentId)).state, clock.now())
      if (action) await engine.act(agentId, action, turn)
    }
  }
  daemon.answer(resumeAll, async ({ stops }) => {
    await within(RPC_PATIENCE_MS, armEach(stops))
    return {}
  })

  daemon.answer(checkGuard, ({ key, typed }) => ({ problem: guardProblem(key, typed) }))

  const adoptStops = async (): Promise<void> => {
    for (const { agent, standing } of await engine.list())
      if (standing?.status === 'stopped') await engine.act(agent, 'adopt')
  }
  const followSwitch = (): void => {
    let wasOn = settings.resume().automatic
    settings.listen(() => {
      const isOn = settings.resume().automatic
      if (isOn && !wasOn) detach(started.then(adoptStops))
      wasOn = isOn
    })
  }
  detach(settings.ready.then(followSwitch))
}
