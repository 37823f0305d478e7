import { SidebarRow } from '@getpaseo/plugin/client/ui'
import type { FC } from 'react'
import type { Sentence } from '../../../../ports/host.ts'
import { NOTICE_ROW } from '../../shared/resume.ts'
import type { Client, HostProps, Remove, SidebarProps } from '../api.ts'
import { Note } from '../ui/controls.tsx'
import { createPills } from '../ui/pills.ts'
import { useStore } from '../ui/store.ts'
import { timeText } from '../ui/time.ts'
import type { Board } from './board.ts'
import { pillFor } from './pill.ts'
import { StoppedAgents, type Detail } from './screen.tsx'
import { ResumeSettings } from './settings.tsx'

const SCREEN = { id: 'stopped-agents', title: 'Stopped agents' }

const NoticeRow: FC<HostProps & { item: { data: Sentence } }> = ({ theme, item: { data } }) => (
  <Note theme={theme}>
    {data.at === null ? data.text : `${data.text} ${timeText(data.at, Date.now())}`}
  </Note>
)

const SidebarItem: FC<SidebarProps & { board: Board }> = ({ board, currentScreen, openScreen }) => {
  useStore(board.store)
  const { size } = board.cards
  return (
    <SidebarRow
      icon="AlarmClock"
      label={size > 0 ? `${SCREEN.title} (${size})` : SCREEN.title}
      active={currentScreen?.screenId === SCREEN.id}
      onPress={() => openScreen({ screenId: SCREEN.id })}
    />
  )
}

export const showResuming = (client: Client, board: Board, detail: Detail): readonly Remove[] => {
  const pills = createPills(client, 'resume')
  board.listen((agentId, card, now) => pills.set(agentId, card && pillFor(board, card, now)))
  return [
    pills.clear,
    client.addTimelineRenderer({ ...NOTICE_ROW, Component: NoticeRow }),
    client.addScreen({
      ...SCREEN,
      Component: (props) => <StoppedAgents {...props} board={board} Detail={detail} />,
    }),
    client.addSidebarHeaderItem({
      ...SCREEN,
      Component: (props) => <SidebarItem {...props} board={board} />,
    }),
    client.addSettingsScreen({
      id: 'resume',
      title: 'Resuming',
      icon: 'RotateCcw',
      Component: ResumeSettings,
    }),
  ]
}
