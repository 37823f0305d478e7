import type { Client, Pill, PillButton } from '../api.ts'

/** A pill as it should be. While `key` stays the same, only its words can change. */
export interface Wanted {
  /** An agent in no workspace has no pills. */
  readonly workspaceId: string | null
  readonly key?: string
  readonly button: PillButton
}

/** One pill for each agent that should have it. */
interface Pills {
  readonly set: (agentId: string, wanted: Wanted | null) => void
  readonly clear: () => void
}

export const createPills = (client: Client, id: string): Pills => {
  const shown = new Map<string, Wanted & { readonly pill: Pill }>()

  const set = (agentId: string, wanted: Wanted | null): void => {
    const old = shown.get(agentId)
    if (!wanted || old?.workspaceId !== wanted.workspaceId) {
      old?.pill.remove()
      shown.delete(agentId)
      if (!wanted?.workspaceId) return
      const { workspaceId, button } = wanted
      const pill = client.addComposerPill({ id, workspaceId, agentId, button })
      shown.set(agentId, { ...wanted, pill })
      return
    }
    // A new behaviour would close the pill's open menu or popover.
    const { label, title } = wanted.button
    if (old.key !== wanted.key) old.pill.update(wanted.button)
    else if (old.button.label !== label || old.button.title !== title)
      old.pill.update({ label, title })
    shown.set(agentId, { ...wanted, pill: old.pill })
  }

  return { set, clear: () => shown.forEach((_, agentId) => set(agentId, null)) }
}
