import type { Card } from '../../shared/resume.ts'
import type { Behavior } from '../api.ts'
import type { Wanted } from '../ui/pills.ts'
import { timeText } from '../ui/time.ts'
import type { Board, Press } from './board.ts'
import { activityOf, buttonsOf } from './words.ts'

/** One tap for a stopped agent; a countdown with a menu for a waiting one. */
export const pillFor = (board: Board, card: Card, now: number): Wanted | null => {
  const { workspaceId, turn, summary, status, until } = card
  const buttons = buttonsOf(card, now)
  const [first] = buttons
  if (workspaceId === null || !first) return null

  const press = (action: Press): Behavior => ({
    kind: 'action',
    onPress: () => board.press(card, action),
  })
  const title = until === null ? summary : `${summary} · resuming at ${timeText(until, now)}`
  const key = [turn, status, title, first.action].join()
  const activity = activityOf(card, now)
  if (activity === null) {
    const { label, icon, action } = first
    return { workspaceId, key, button: { title, label, icon, behavior: press(action) } }
  }

  const items = buttons.map(
    ({ action, label, icon }) =>
      ({ kind: 'item', id: action, title: label, icon, behavior: press(action) }) as const,
  )
  const behavior: Behavior = { kind: 'menu', items }
  return { workspaceId, key, button: { title, label: activity, icon: 'AlarmClock', behavior } }
}
