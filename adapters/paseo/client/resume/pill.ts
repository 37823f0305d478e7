import type { Card } from '../../shared/resume.ts'
import type { Behavior } from '../api.ts'
import type { Wanted } from '../ui/pills.ts'
import { countdownText, timeText } from '../ui/time.ts'
import type { Board, Press } from './board.ts'

/** A button for an action. */
interface Labelled {
  readonly action: Press
  readonly label: string
  readonly icon: string
}

const labelOf = (action: Press, card: Card, now: number): Omit<Labelled, 'action'> => {
  switch (action) {
    case 'cancel':
      return { label: 'Cancel', icon: 'X' }
    case 'resume-when-renewed':
      return {
        label: `Resume when renewed · ${timeText(card.renewal?.at ?? now, now)}`,
        icon: 'RotateCcw',
      }
    case 'continue':
      return {
        label: card.status === 'waiting' ? 'Continue now' : 'Continue',
        icon: card.cutOff ? 'StepForward' : 'Play',
      }
  }
}

export const buttonsOf = (card: Card, now: number): readonly Labelled[] =>
  card.actions.flatMap((action) =>
    action === 'handover' ? [] : [{ action, ...labelOf(action, card, now) }],
  )

/** What is being done about the stop, if anything. */
export const activityOf = ({ status, until }: Card, now: number): string | null => {
  if (status === 'stopped') return null
  if (status === 'handing-over') return 'Handing over…'
  return until !== null && until > now ? `Resuming in ${countdownText(until - now)}` : 'Resuming…'
}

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
