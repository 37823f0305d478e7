import { SidebarRow } from '@getpaseo/plugin/client/ui'
import type { FC } from 'react'
import type { Sentence } from '../../../../ports/host.ts'
import { NOTICE_ROW } from '../../shared/resume.ts'
import type { Client, Remove, SidebarProps } from '../api.ts'
import { Note } from '../ui/controls.tsx'
import { createPills } from '../ui/pills.ts'
import { themed, useStore } from '../ui/hooks.tsx'
import { timeText } from '../ui/time.ts'
import type { Board } from './board.ts'
import type { Parts } from './card.tsx'
import { pillFor } from './pill.tsx'
import { StoppedAgents } from './screen.tsx'
import { ResumeSettings } from './settings.tsx'

const SCREEN = { id: 'stopped-agents', title: 'Stopped agents' }

/** A row is not drawn again as days pass, so its time is written as of its own day. */
const NoticeRow: FC<{ item: { data: Sentence }; timestamp: Date }> = ({ item, timestamp }) => {
  const { text, at } = item.data
  return <Note>{at === null ? text : `${text} ${timeText(at, timestamp.getTime())}`}</Note>
}

const SidebarItem: FC<SidebarProps & { board: Board }> = ({ board, currentScreen, openScreen }) => {
  useStore(board.store)
  const size = [...board.cards.values()].filter(({ status }) => status !== 'finished').length
  return (
    <SidebarRow
      icon="AlarmClock"
      label={size > 0 ? `${SCREEN.title} (${size})` : SCREEN.title}
      active={currentScreen?.screenId === SCREEN.id}
      onPress={() => openScreen({ screenId: SCREEN.id })}
    />
  )
}

export const showResuming = (client: Client, parts: Parts): readonly Remove[] => {
  const { board } = parts
  const pills = createPills(client, 'resume')
  board.listen((agentId, card, now) => pills.set(agentId, card && pillFor(board, card, now)))
  return [
    pills.clear,
    client.addTimelineRenderer({ ...NOTICE_ROW, Component: themed(NoticeRow) }),
    client.addScreen({
      ...SCREEN,
      Component: themed((props) => <StoppedAgents {...props} {...parts} client={client} />),
    }),
    client.addSidebarHeaderItem({
      ...SCREEN,
      Component: (props) => <SidebarItem {...props} board={board} />,
    }),
    client.addSettingsScreen({
      id: 'resume',
      title: 'Resuming',
      icon: 'RotateCcw',
      Component: themed(() => <ResumeSettings client={client} />),
    }),
  ]
}
