import { RECAP_ROW, type RecapCard } from '../../shared/recap.ts'
import type { Client, Remove } from '../api.ts'
import { isStopped, type Board } from '../resume/board.ts'
import { Note } from '../ui/controls.tsx'
import { themed } from '../ui/hooks.tsx'
import { createPills, type Wanted } from '../ui/pills.ts'
import { ageText, timedText } from '../ui/time.ts'
import { RecapPopover } from './panel.tsx'
import { isBusy, type Recaps } from './recaps.ts'
import { RecapSettingsPage } from './settings.tsx'

const ICON = 'ScrollText'

const labelOf = (card: RecapCard, now: number): string => {
  if (isBusy(card)) return 'Recap · writing…'
  if (card.status === 'failed') return 'Recap · failed'
  return card.latest ? `Recap · ${ageText(card.latest.at, now)}` : 'Recap'
}

/** With no key, nothing but its label ever changes, and the popover stays open. */
const pillFor = (recaps: Recaps, card: RecapCard, now: number): Wanted => {
  const Content = themed(() => <RecapPopover recaps={recaps} agentId={card.agentId} />)
  const words = { title: 'Recap', label: labelOf(card, now), icon: ICON }
  return {
    workspaceId: card.workspaceId,
    button: { ...words, behavior: { kind: 'popover', Content } },
  }
}

export const showRecaps = (client: Client, recaps: Recaps, board: Board): readonly Remove[] => {
  const pills = createPills(client, 'recap')
  // A phone's row holds two pills, and a stopped agent needs both.
  const show = (agentId: string, now: number): void => {
    const [card, stop] = [recaps.cards.get(agentId), board.cards.get(agentId)]
    pills.set(agentId, card && !(stop && isStopped(stop)) ? pillFor(recaps, card, now) : null)
  }
  recaps.listen((agentId, _, now) => show(agentId, now))
  board.listen((agentId) => show(agentId, recaps.store.get().now))
  return [
    pills.clear,
    client.addTimelineRenderer({
      ...RECAP_ROW,
      Component: themed(({ item: { data }, timestamp }) => (
        <Note>{timedText(data.timed ?? [data.text], timestamp.getTime())}</Note>
      )),
    }),
    // A command named `recap` would hide Claude's own.
    client.addSlashCommand({
      name: 'paseo-recap',
      description: 'Write a recap of where this agent stands',
      argumentHint: '',
      context: 'agent',
      onSubmit: async ({ agent }) => {
        await recaps.generate(agent.id)
      },
    }),
    client.addSettingsScreen({
      id: 'recap',
      title: 'Recaps',
      icon: ICON,
      Component: themed(() => <RecapSettingsPage client={client} />),
    }),
  ]
}
