import type { Card } from '../../shared/resume.ts'
import { countdownText, timeText } from '../ui/time.ts'
import type { Press } from './board.ts'

/** A button for an action. */
export interface Labelled {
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
