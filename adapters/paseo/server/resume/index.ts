// Shows the stopped and waiting agents on every connected app, and passes on what is pressed.
import { redact, standingOf, type ResumeState } from '../../../../core/public.ts'
import { noticeSentence, standingSentence, type Sentence } from '../../../../ports/host.ts'
import { systemClock as clock } from '../../../node/index.ts'
import { act, NOTICE_ROW, watchBoard, type Card } from '../../shared/resume.ts'
import type { Agent } from '../daemon/agent.ts'
import { detach, log, RPC_PATIENCE_MS, within } from '../daemon/calls.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { createFeed } from '../daemon/feed.ts'
import type { Plugin } from '../plugin.ts'

/** Tells the user of a problem. `agent` is empty if it concerns no one agent. */
export type Warn = (agent: string, problem: string) => void

/** Adds a muted row to an agent's timeline. */
export const say = (daemon: Daemon, agent: string, data: Sentence): void =>
  daemon.addRow(agent, { kind: NOTICE_ROW.kind, version: NOTICE_ROW.version, data })

const cardOf = (state: ResumeState | undefined, agent: Agent | undefined): Card | null => {
  const standing = state && standingOf(state, clock.now(), agent?.model)
  if (!standing || !agent) return null
  if (agent.status === 'running' && standing.status !== 'handing-over') return null
  const { end, ...rest } = standing
  return {
    ...rest,
    agentId: agent.id,
    workspaceId: agent.workspaceId,
    title: redact(agent.title),
    provider: agent.provider,
    turn: end.id,
    stoppedAt: end.at,
    summary: standingSentence(state),
    cutOff: end.ending.kind === 'cut-off',
  }
}

export const serveResuming = ({ daemon, engine, settings, started }: Plugin): Warn => {
  const states = new Map<string, ResumeState>()
  const board = createFeed((id) => cardOf(states.get(id), daemon.roster.get(id)))
  daemon.roster.listen(board.update)
  settings.listen(() => board.warn(settings.problem()))

  const warn: Warn = (agent, problem) => {
    log(agent ? `${agent}: ${problem}` : problem)
    board.warn(problem)
    if (agent) say(daemon, agent, { text: `turnkeeper: ${problem}`, at: null })
  }

  engine.subscribe((event) => {
    const { agent } = event
    if (event.kind === 'problem') warn(agent, event.text)
    if (event.kind === 'changed') {
      if (event.view.standing) states.set(agent, event.view.state)
      else states.delete(agent)
      board.update(agent)
    }
    if (event.kind === 'notice' && event.notice.kind !== 'offered') {
      const sentence = noticeSentence(event.notice)
      say(daemon, agent, sentence)
      // Rows do not outlive the daemon, and an archived agent gets none.
      if (event.notice.kind !== 'waiting') log(`${agent}: ${sentence.text}`)
    }
  })

  daemon.stream(watchBoard, (stream) => {
    settings.refresh()
    detach(Promise.all([started, daemon.connected]).then(() => board.watch(stream)))
  })
  daemon.answer(act, async ({ agentId, turn, action }) => {
    await started
    const result = await within(RPC_PATIENCE_MS, engine.act(agentId, action, turn))
    // A closed agent shows no rows, so a failure has to reach the user as the pill's own.
    if (result?.failed && result.notice) throw new Error(noticeSentence(result.notice).text)
    return {}
  })
  return warn
}
