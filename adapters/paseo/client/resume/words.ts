// How a card's state and actions are put, on its pill and in the list.
import type { Card } from '../../shared/resume.ts'
import { countdownText, timeText } from '../ui/time.ts'
import type { Press } from './board.ts'

/** A button for an action. */
interface Labelled {
  readonly action: Press
  readonly label: string
  readonly icon: string
}

const labelOf = (action: Press, card: Card): Omit<Labelled, 'action'> => {
  switch (action) {
    case 'cancel':
      return { label: 'Cancel', icon: 'X' }
    case 'resume-when-renewed':
      return { label: 'Resume when renewed', icon: 'RotateCcw' }
    case 'continue':
      return {
        label: card.status === 'waiting' ? 'Continue now' : 'Continue',
        icon: card.cutOff ? 'StepForward' : 'Play',
      }
  }
}

export const buttonsOf = (card: Card): readonly Labelled[] =>
  card.actions.flatMap((action) =>
    action === 'handover' ? [] : [{ action, ...labelOf(action, card) }],
  )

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
