// How a card's state and actions are put, on its pill and in the list.
import type { Card } from '../../shared/resume.ts'
import { countdownText, timeText } from '../ui/time.ts'
import type { Press } from './board.ts'

/** The buttons for a card's actions. Handover has a pill and a form of its own. */
export const buttonsOf = (
  card: Card,
): readonly { action: Press; label: string; icon: string }[] => {
  const looks = {
    cancel: { label: 'Cancel', icon: 'X' },
    'resume-when-renewed': { label: 'Resume when renewed', icon: 'RotateCcw' },
    continue: {
      label: card.status === 'waiting' ? 'Continue now' : 'Continue',
      icon: card.cutOff ? 'StepForward' : 'Play',
    },
  }
  return card.actions.flatMap((action) =>
    action === 'handover' ? [] : { action, ...looks[action] },
  )
}

/** What happens next, and when. Null if nothing will until the user acts. */
export const outlookOf = ({ status, until, renewal }: Card, now: number): string | null => {
  const renews = renewal && `Renews at ${timeText(renewal.at, now)}`
  const due =
    until !== null && until > now
      ? `at ${timeText(until, now)}, in ${countdownText(until - now)}`
      : null
  switch (status) {
    case 'retrying':
      return `OpenCode is waiting this out inside its turn${due ? `, and the limit renews ${due}` : ''}. To go on sooner, stop the turn, then change model or hand over.`
    case 'waiting':
      if (!due) return 'Resuming…'
      return renews ? `${renews}, beyond your longest wait. Trying again ${due}` : `Resuming ${due}`
    case 'sending':
      return 'Resuming…'
    case 'handing-over':
      return 'Handing over…'
    default:
      return renews
  }
}
