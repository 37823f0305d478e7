// A handover being written. It outlives the popover, so closing that loses nothing.
import type { HandoverChoice, Target } from '../../../../core/public.ts'
import { messageOf } from '../../shared/errors.ts'
import { awaitHandover, prepareHandover, startHandover } from '../../shared/handover.ts'
import type { Card } from '../../shared/resume.ts'
import type { Client } from '../api.ts'
import { createStore, type Store } from '../ui/store.ts'

interface State {
  /** Null until they have loaded. */
  readonly targets: readonly Target[] | null
  readonly choice: HandoverChoice | null
  readonly sending: boolean
  readonly error: string | null
}

export interface Draft {
  readonly store: Store<State>
  readonly load: () => void
  readonly change: (change: Partial<HandoverChoice>) => void
  readonly send: () => void
}

/** What the server matched for a provider. Consent given for another does not carry over. */
export const matched = ({ id, models: [model], mode }: Target): Omit<HandoverChoice, 'brief'> => ({
  provider: id,
  model: model?.id ?? '',
  effort: model?.effort ?? null,
  mode,
  confirmed: false,
})

/** The app learns of a new agent a moment after the server does. */
const openAgent = (client: Client, agentId: string, tries = 40): void => {
  const [composer] = client.composers({ agentId })
  if (composer) composer.focus().catch(() => undefined)
  else if (tries > 0) setTimeout(() => openAgent(client, agentId, tries - 1), 250)
}

export const createDraft = (client: Client, { agentId, turn }: Card): Draft => {
  const store = createStore<State>({ targets: null, choice: null, sending: false, error: null })
  const fail = (error: unknown): void => store.patch({ error: messageOf(error) })

  const load = async (): Promise<void> => {
    if (store.get().targets === null) store.patch({ error: null })
    const { brief, targets } = await client.rpc(prepareHandover, { agentId })
    const [best] = targets
    store.patch({
      targets,
      choice: store.get().choice ?? (best ? { ...matched(best), brief } : null),
    })
  }

  const outcome = async (ticket: string): Promise<string> =>
    (await client.rpc(awaitHandover, { ticket })).created ?? outcome(ticket)

  const send = async (): Promise<void> => {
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
    send: () => void send().catch(fail),
    change: (change) => {
      const { choice, sending } = store.get()
      if (choice && !sending) store.patch({ choice: { ...choice, ...change } })
    },
  }
}
