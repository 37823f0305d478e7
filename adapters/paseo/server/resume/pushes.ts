// Calls the user back to an agent that will not go on without them. No push holds conversation text.
import path from 'node:path'
import type { Standing } from '../../../../core/public.ts'
import { causeWords, createTimers, noticeSentence, safeLine } from '../../../../ports/host.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { detach } from '../daemon/calls.ts'
import type { Plugin } from '../plugin.ts'
import type { LastTurn } from './verdicts.ts'

interface Pushes {
  readonly ended: (agent: string, last: LastTurn) => void
  readonly stop: () => void
}

const NEEDS_YOU = 'Resumed work needs you'

export const servePushes = ({ daemon, engine, settings }: Plugin): Pushes => {
  const { notifications, roster } = daemon
  if (!notifications) return { ended: () => undefined, stop: () => undefined }
  const renewals = createTimers(clock)

  /** An agent's title is made from its first message, so its folder names it instead. */
  const push = (agentId: string, body: string, key = agentId): void => {
    const folder = path.basename(roster.get(agentId)?.cwd ?? '')
    const title = safeLine(folder, 60) || 'turnkeeper'
    if (settings.wantsPush())
      detach(notifications.send({ title, body, key, open: { type: 'agent', agentId } }))
  }

  const remindOf = (agent: string, standing: Standing | null): void => {
    const at = standing?.status === 'stopped' ? (standing.renewal?.at ?? null) : null
    const { provider = '', account = provider } = standing?.end ?? {}
    const body = `The ${safeLine(provider, 40)} limit has renewed. Tap to continue.`
    // Agents that one limit stopped share a key, and so one push.
    renewals.set(agent, at, () => push(agent, body, `renewed ${account}`))
  }

  engine.subscribe((event) => {
    const { agent } = event
    if (event.kind === 'changed') remindOf(agent, event.view.standing)
    if (event.kind !== 'notice') return
    const { notice } = event
    // An error's own words could quote the conversation.
    if (notice.kind === 'gave-up')
      push(agent, `Not resumed · ${causeWords(notice.end.ending).title}`)
    if (notice.kind === 'expired') push(agent, noticeSentence(notice).text)
  })

  const asked = async (id: string): Promise<void> => {
    if ((await engine.view(id)).state.unattended) push(id, NEEDS_YOU)
  }
  roster.listen((id, agent, before) => {
    if (agent?.awaitingUser && before?.awaitingUser === false) detach(asked(id))
  })

  const stopped = async (id: string, { end, question }: LastTurn): Promise<void> => {
    const { wait } = await engine.view(id)
    const isOver = ['finished', 'interrupted'].includes(end.ending.kind) && question === null
    if (!isOver && !wait) push(id, NEEDS_YOU)
  }
  return {
    ended: (id, last) => {
      if (last.wasUnattended) detach(stopped(id, last))
    },
    stop: renewals.close,
  }
}
