// A pill has room for about 15 characters, so its title has the full words.
import type { Card } from '../../shared/resume.ts'
import type { Behavior, PillButton } from '../api.ts'
import { Note } from '../ui/controls.tsx'
import type { Wanted } from '../ui/pills.ts'
import { themed, useStore } from '../ui/hooks.tsx'
import { countdownText, shortTimeText, timeText } from '../ui/time.ts'
import type { Board, Press } from './board.ts'
import { buttonsOf, outlookOf } from './words.ts'

const retryingPill = (board: Board, { agentId, summary }: Card): PillButton => {
  const Content = themed(() => {
    const { now } = useStore(board.store)
    const card = board.cards.get(agentId)
    return <Note tone="plain">{card && outlookOf(card, now)}</Note>
  })
  const words = { title: `${summary} · OpenCode is waiting it out`, label: 'Waiting on limit' }
  return { ...words, icon: 'AlarmClock', behavior: { kind: 'popover', Content } }
}

/** One tap for a stopped agent; a countdown with a menu for a waiting one. */
const buttonFor = (board: Board, card: Card, now: number): PillButton | null => {
  const { summary, status, until, renewal } = card
  if (status === 'retrying') return retryingPill(board, card)
  const buttons = buttonsOf(card)
  const [first] = buttons
  if (!first) return null

  const press = (action: Press): Behavior => ({
    kind: 'action',
    onPress: () => board.press(card, action),
  })
  if (status === 'stopped' && !card.handedOver)
    return {
      title: renewal ? `${summary} · ${first.label}, at ${timeText(renewal.at, now)}` : summary,
      label: renewal ? `Resume ${shortTimeText(renewal.at, now)}` : first.label,
      icon: first.icon,
      behavior: press(first.action),
    }

  const items = buttons.map(
    ({ action, label, icon }) =>
      ({ kind: 'item', id: action, title: label, icon, behavior: press(action) }) as const,
  )
  const behavior = { kind: 'menu', items } as const
  // One tap must not set two agents to the same work.
  if (card.handedOver) return { title: summary, label: 'Handed over', icon: first.icon, behavior }
  return {
    title: [summary, outlookOf(card, now)].join(' · '),
    label: until !== null && until > now ? `Waiting ${countdownText(until - now)}` : 'Resuming…',
    icon: 'AlarmClock',
    behavior,
  }
}

export const pillFor = (board: Board, card: Card, now: number): Wanted | null => {
  const { workspaceId, turn, status, actions } = card
  const button = buttonFor(board, card, now)
  return button && { workspaceId, key: [turn, status, actions, card.handedOver].join(), button }
}
