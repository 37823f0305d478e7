import type { FC } from 'react'
import type { Card } from '../../shared/resume.ts'
import type { Client, HostProps, Remove, Theme } from '../api.ts'
import type { Board } from '../resume/board.ts'
import { createPills, type Wanted } from '../ui/pills.ts'
import { useStore } from '../ui/store.ts'
import { createDraft, type Draft } from './draft.ts'
import { HandoverForm } from './form.tsx'

type Form = FC<{ theme: Theme; agentId: string }>

/** An agent's form, for its pill and for the list. Both show the one draft. */
export const handoverOf = (client: Client, board: Board): Form => {
  const drafts = new Map<string, Draft>()
  board.listen((agentId, card) => card?.actions.includes('handover') || drafts.delete(agentId))

  return function Handover({ theme, agentId }) {
    useStore(board.store)
    const card = board.cards.get(agentId)
    if (!card) return null
    const draft = drafts.get(agentId) ?? createDraft(client, agentId)
    drafts.set(agentId, draft)
    return <HandoverForm {...{ theme, draft }} turn={card.turn} />
  }
}

const pillFor = (Handover: Form, { agentId, workspaceId, actions }: Card): Wanted | null => {
  if (workspaceId === null || !actions.includes('handover')) return null
  const Content = ({ theme }: HostProps) => <Handover {...{ theme, agentId }} />
  return {
    workspaceId,
    key: agentId,
    button: {
      title: 'Hand over to another provider',
      label: 'Handover',
      icon: 'ArrowRightLeft',
      behavior: { kind: 'popover', Content },
    },
  }
}

export const showHandovers = (client: Client, board: Board, Handover: Form): Remove => {
  const pills = createPills(client, 'handover')
  board.listen((agentId, card) => pills.set(agentId, card && pillFor(Handover, card)))
  return pills.clear
}
