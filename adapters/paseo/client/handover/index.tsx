import type { FC } from 'react'
import type { Card } from '../../shared/resume.ts'
import type { Client, Remove } from '../api.ts'
import type { Board } from '../resume/board.ts'
import { createPills, type Wanted } from '../ui/pills.ts'
import { themed, useStore } from '../ui/hooks.tsx'
import { createDraft, type Draft } from './draft.ts'
import { HandoverForm } from './form.tsx'

type Form = FC<{ agentId: string }>

/** An agent's form, for its pill and for the list. Both show the one draft. */
export const handoverOf = (client: Client, board: Board): Form => {
  const drafts = new Map<string, Draft>()
  board.listen((agentId, card) => card?.actions.includes('handover') || drafts.delete(agentId))

  return function Handover({ agentId }) {
    useStore(board.store)
    const card = board.cards.get(agentId)
    if (!card) return null
    const draft = drafts.get(agentId) ?? createDraft(client, agentId)
    drafts.set(agentId, draft)
    return <HandoverForm draft={draft} turn={card.turn} />
  }
}

const pillFor = (Handover: Form, { agentId, workspaceId, actions }: Card): Wanted | null => {
  if (!actions.includes('handover')) return null
  const Content = themed(() => <Handover agentId={agentId} />)
  const words = {
    title: 'Hand over to another provider',
    label: 'Handover',
    icon: 'ArrowRightLeft',
  }
  return { workspaceId, button: { ...words, behavior: { kind: 'popover', Content } } }
}

export const showHandovers = (client: Client, board: Board, Handover: Form): Remove => {
  const pills = createPills(client, 'handover')
  board.listen((agentId, card) => pills.set(agentId, card && pillFor(Handover, card)))
  return pills.clear
}
