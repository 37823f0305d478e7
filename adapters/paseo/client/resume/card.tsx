import { useState, type FC } from 'react'
import { Text, View } from 'react-native'
import { messageOf } from '../../shared/errors.ts'
import type { Card } from '../../shared/resume.ts'
import type { ScreenProps, Theme } from '../api.ts'
import { Button, Note, ROW } from '../ui/controls.tsx'
import { timeText } from '../ui/time.ts'
import type { Board, Press } from './board.ts'
import { buttonsOf, outlookOf } from './words.ts'

/** What another feature adds to an agent's card. */
export type Detail = FC<{ theme: Theme; agentId: string; title: string }>

export interface Parts {
  readonly board: Board
  readonly Recap: Detail
  readonly Handover: Detail
}

export const AgentCard: FC<ScreenProps & Parts & { card: Card; now: number }> = (props) => {
  const { board, card, now, theme, navigation, Recap, Handover } = props
  const { agentId, title, detail } = card
  const { colors } = theme
  const [error, setError] = useState<string | null>(null)
  const [isHandingOver, setHandingOver] = useState(false)
  const mayHandOver = card.actions.includes('handover')
  const outlook = outlookOf(card, now)
  const press = (action: Press): void => {
    setError(null)
    board.press(card, action).catch((cause: unknown) => setError(messageOf(cause)))
  }
  const button = (label: string, onPress: () => void) => (
    <Button key={label} {...{ theme, label, onPress }} subject={title} />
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
          <Note theme={theme}>
            {[card.provider, timeText(card.at, now), card.summary].join(' · ')}
          </Note>
          {detail !== null && (
            <Note theme={theme} tone="warning">
              {detail}
            </Note>
          )}
          {outlook !== null && (
            <Note theme={theme} tone="plain">
              {outlook}
            </Note>
          )}
        </View>
        {navigation && button('Open', () => navigation.openAgent({ agentId }))}
      </View>
      <View style={ROW}>
        {buttonsOf(card).map(({ action, label }) => button(label, () => press(action)))}
        {mayHandOver &&
          button(isHandingOver ? 'Close' : 'Handover', () => setHandingOver(!isHandingOver))}
      </View>
      {error !== null && (
        <Note theme={theme} tone="danger">
          {error}
        </Note>
      )}
      {mayHandOver && isHandingOver ? (
        <Handover {...{ theme, agentId, title }} />
      ) : (
        <Recap {...{ theme, agentId, title }} />
      )}
    </View>
  )
}
