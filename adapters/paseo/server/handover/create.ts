import type { Creation, HandoverChoice } from '../../../../core/public.ts'
import { messageOf } from '../../shared/errors.ts'
import { PARENT_LABEL, type Agent } from '../daemon/agent.ts'
import type { Labels } from '../daemon/api.ts'
import type { Daemon } from '../daemon/daemon.ts'
import { fields, type Fields } from '../daemon/fields.ts'

/** chat-resume's name, which people's scripts and filters look for. */
const SOURCE_LABEL = 'chat-resume.source-agent'

const LONGEST_TITLE = 60

/** If Paseo reports no failure of its own, then after these it may still be creating the agent. */
const UNSETTLED = /outcome_unknown|time(d ?)?out|connection|disconnected|socket|transport/i

/** The dropped labels would make the new agent a subagent, or claim the old one's tabs. */
const labelsFor = ({ id, labels }: Agent): Labels => {
  const kept = Object.entries(labels).filter(
    ([name]) => name !== PARENT_LABEL && !name.startsWith('paseo.open-agent-tab.'),
  )
  return { ...Object.fromEntries(kept), [SOURCE_LABEL]: id }
}

/** Starts the new agent beside the source. */
export const createTarget = async (
  daemon: Daemon,
  source: Agent,
  { provider, model, mode, effort, brief }: HandoverChoice,
  idempotencyKey: string,
): Promise<Creation> => {
  if (source.workspaceId === null) return { kind: 'failed', error: 'the agent is in no workspace' }
  const heirs = () =>
    daemon.roster.list({ labels: { [SOURCE_LABEL]: source.id }, includeArchived: true })
  const before = await heirs().catch(() => [])
  let last: Fields = {}

  try {
    const { id } = await daemon
      .paseo()
      .workspaces.ref(source.workspaceId)
      .agents.create({
        config: {
          provider: `${provider}/${model}`,
          ...(mode !== null && { modeId: mode }),
          ...(effort !== null && { thinkingOptionId: effort }),
        },
        prompt: brief,
        title: `Handover: ${source.title}`.slice(0, LONGEST_TITLE),
        labels: labelsFor(source),
        idempotencyKey,
        onEvent: (snapshot) => void (last = fields(snapshot)),
      })
    return { kind: 'created', agent: id }
  } catch (cause) {
    // Paseo also rejects when the agent exists and only its first prompt went wrong.
    const error = messageOf(cause)
    // eslint-disable-next-line no-restricted-syntax -- This phase is Paseo's, not a machine's.
    const hasFailed = last.phase === 'failed'
    const isSettled = hasFailed ? last.outcomeUnknown !== true : !UNSETTLED.test(error)
    const isCertain = isSettled && (await heirs()).length === before.length
    return { kind: isCertain ? 'failed' : 'unknown', error }
  }
}
