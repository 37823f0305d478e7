// A handover being written. The server keeps a copy, so neither a retry nor a reload loses it.
import type { HandoverChoice, Target } from '../../../../core/public.ts'
import { messageOf } from '../../shared/errors.ts'
import { awaitHandover, keepDraft, prepareHandover, startHandover } from '../../shared/handover.ts'
import type { Proposal } from '../../shared/handover.ts'
import type { Client } from '../api.ts'
import { createStore, type Store } from '../ui/hooks.tsx'

interface State {
  /** Null until it has loaded. */
  readonly proposal: Proposal | null
  readonly choice: HandoverChoice | null
  readonly isEdited: boolean
  readonly sending: boolean
  readonly error: string | null
}

export interface Draft {
  readonly store: Store<State>
  readonly load: () => void
  readonly change: (change: Partial<HandoverChoice>) => void
  /** Goes back to what the server proposed. */
  readonly reset: () => void
  readonly send: (turn: string) => void
}

/** What the server matched for a provider. Consent given for another does not carry over. */
export const matched = ({ id, models: [model], mode }: Target): Omit<HandoverChoice, 'brief'> => ({
  provider: id,
  model: model?.id ?? '',
  effort: model?.effort ?? null,
  mode,
  confirmed: false,
})

const choiceIn = ({ targets: [best], brief, draft }: Proposal): HandoverChoice | null =>
  best ? { ...matched(best), ...draft, brief: draft?.brief ?? brief } : null

/** The app learns of a new agent a moment after the server does. */
const openAgent = (client: Client, agentId: string, tries = 40): void => {
  const [composer] = client.composers({ agentId })
  if (composer) composer.focus().catch(() => undefined)
  else if (tries > 0) setTimeout(() => openAgent(client, agentId, tries - 1), 250)
}

export const createDraft = (client: Client, agentId: string): Draft => {
  const store = createStore<State>({
    proposal: null,
    choice: null,
    isEdited: false,
    sending: false,
    error: null,
  })
  const fail = (error: unknown): void => store.patch({ error: messageOf(error) })
  let isKeeping = false

  const load = async (): Promise<void> => {
    if (store.get().proposal === null) store.patch({ error: null })
    const proposal = await client.rpc(prepareHandover, { agentId })
    store.patch(
      store.get().isEdited
        ? { proposal }
        : { proposal, choice: choiceIn(proposal), isEdited: proposal.draft !== null },
    )
  }

  /** One copy is on its way at a time, and the latest follows it. */
  const keep = async (): Promise<void> => {
    const { choice, proposal, isEdited } = store.get()
    if (isKeeping || !choice) return
    const brief = choice.brief === proposal?.brief ? null : choice.brief
    isKeeping = true
    await client
      .rpc(keepDraft, { agentId, draft: isEdited ? { ...choice, brief } : null })
      .catch(fail)
    isKeeping = false
    if (store.get().choice !== choice) await keep()
  }

  const edit = (choice: HandoverChoice | null, isEdited: boolean): void => {
    if (store.get().sending) return
    store.patch({ choice, isEdited })
    void keep()
  }

  const outcome = async (ticket: string): Promise<string> =>
    (await client.rpc(awaitHandover, { ticket })).created ?? outcome(ticket)

  const send = async (turn: string): Promise<void> => {
    const { choice, sending } = store.get()
    if (choice === null || sending) return
    store.patch({ sending: true, error: null })
    try {
      const { ticket } = await client.rpc(startHandover, { agentId, turn, choice })
      openAgent(client, await outcome(ticket))
    } finally {
      store.patch({ sending: false })
    }
  }

  return {
    store,
    load: () => void load().catch(fail),
    send: (turn) => void send(turn).catch(fail),
    change: (change) => {
      const { choice } = store.get()
      edit(choice && { ...choice, ...change }, true)
    },
    reset: () => {
      const { proposal } = store.get()
      edit(proposal && choiceIn({ ...proposal, draft: null }), false)
    },
  }
}
