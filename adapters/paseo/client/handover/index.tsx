import type { Card } from '../../shared/resume.ts'
import type { Client, HostProps, Remove } from '../api.ts'
import type { Board } from '../resume/board.ts'
import { createPills, type Wanted } from '../ui/pills.ts'
import { createDraft, type Draft } from './draft.ts'
import { HandoverForm } from './form.tsx'

export const showHandovers = (client: Client, board: Board): Remove => {
  const pills = createPills(client, 'handover')
  const drafts = new Map<string, { readonly turn: string; readonly draft: Draft }>()

  const draftFor = (card: Card): Draft => {
    const kept = drafts.get(card.agentId)
    const draft = kept?.turn === card.turn ? kept.draft : createDraft(client, card)
    drafts.set(card.agentId, { turn: card.turn, draft })
    return draft
  }

  const pillFor = (card: Card): Wanted | null => {
    const { workspaceId, actions, turn } = card
    if (workspaceId === null || !actions.includes('handover')) return null
    const Content = (props: HostProps) => <HandoverForm {...props} draft={draftFor(card)} />
    return {
      workspaceId,
      key: turn,
      button: {
        title: 'Hand over to another provider',
        label: 'Handover',
        icon: 'ArrowRightLeft',
        behavior: { kind: 'popover', Content },
      },
    }
  }

  board.listen((agentId, card) => {
    if (!card) drafts.delete(agentId)
    pills.set(agentId, card && pillFor(card))
  })
  return pills.clear
}
