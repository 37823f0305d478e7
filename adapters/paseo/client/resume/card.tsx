import { useState, type FC } from 'react'
import { Text, View } from 'react-native'
import type { Card } from '../../shared/resume.ts'
import type { ScreenProps } from '../api.ts'
import { Button, Note, Problem, ROW } from '../ui/controls.tsx'
import { useAttempt, useColors } from '../ui/hooks.tsx'
import { timeText } from '../ui/time.ts'
import type { Board } from './board.ts'
import { buttonsOf, outlookOf } from './words.ts'

/** What another feature adds to an agent's card. */
export type Detail = FC<{ agentId: string; title: string }>

export interface Parts {
  readonly board: Board
  readonly Recap: Detail
  readonly Handover: Detail
}

export const AgentCard: FC<ScreenProps & Parts & { card: Card; now: number }> = (props) => {
  const { board, card, now, navigation, Recap, Handover } = props
  const { agentId, title, detail } = card
  const colors = useColors()
  const [error, attempt] = useAttempt()
  const [isHandingOver, setHandingOver] = useState(false)
  const mayHandOver = card.actions.includes('handover')
  const More = mayHandOver && isHandingOver ? Handover : Recap
  const outlook = outlookOf(card, now)
  const button = (label: string, onPress: () => void) => (
    <Button key={label} {...{ label, onPress }} subject={title} />
  )

  return (
    <View
      style={{
        gap: 8,
        padding: 16,
        borderRadius: 12,
        borderWidth: 1,
        borderColor: colors.border,
        backgroundColor: colors.surface1,
      }}
    >
      <View style={{ flexDirection: 'row', alignItems: 'flex-start', gap: 8 }}>
        <View style={{ flex: 1, gap: 4 }}>
          <Text
            role="heading"
            numberOfLines={2}
            style={{ color: colors.foreground, fontSize: 15, fontWeight: '600' }}
          >
            {title}
          </Text>
          <Note>{[card.provider, timeText(card.at, now), card.summary].join(' · ')}</Note>
          <Problem tone="warning" text={detail} />
          {outlook !== null && <Note tone="plain">{outlook}</Note>}
        </View>
        {navigation && button('Open', () => navigation.openAgent({ agentId }))}
      </View>
      <View style={ROW}>
        {buttonsOf(card).map(({ action, label }) =>
          button(label, () => attempt(board.press(card, action))),
        )}
        {mayHandOver &&
          button(isHandingOver ? 'Close' : 'Handover', () => setHandingOver(!isHandingOver))}
      </View>
      <Problem text={error} />
      <More agentId={agentId} title={title} />
    </View>
  )
}
