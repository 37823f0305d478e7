import { RECAP_ROW, type RecapCard } from '../../shared/recap.ts'
import type { Client, HostProps, Remove } from '../api.ts'
import { isStopped, type Board } from '../resume/board.ts'
import { Note } from '../ui/controls.tsx'
import { createPills, type Wanted } from '../ui/pills.ts'
import { ageText, timedText } from '../ui/time.ts'
import { RecapPopover } from './popover.tsx'
import { isBusy, type Recaps } from './recaps.ts'
import { RecapSettingsPage } from './settings.tsx'

const ICON = 'ScrollText'

const labelOf = (card: RecapCard, now: number): string => {
  if (isBusy(card)) return 'Recap · writing…'
  if (card.status === 'failed') return 'Recap · failed'
  return card.latest ? `Recap · ${ageText(card.latest.at, now)}` : 'Recap'
}

const pillFor = (recaps: Recaps, card: RecapCard, now: number): Wanted | null => {
  const { agentId, workspaceId } = card
  if (workspaceId === null) return null
  const Content = ({ theme }: HostProps) => <RecapPopover {...{ theme, recaps, agentId }} />
  const behavior = { kind: 'popover', Content } as const
  // The key never changes, so neither does anything but the label, and the popover stays open.
  return {
    workspaceId,
    key: agentId,
    button: { title: 'Recap', label: labelOf(card, now), icon: ICON, behavior },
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
      Component: ({ theme, item: { data }, timestamp }) => (
        <Note theme={theme}>{timedText(data.timed ?? [data.text], timestamp.getTime())}</Note>
      ),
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
      Component: ({ theme }) => <RecapSettingsPage {...{ theme, client }} />,
    }),
  ]
}
