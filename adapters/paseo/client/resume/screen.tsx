import { ScrollView } from '@getpaseo/plugin/client/ui'
import { useState, type FC } from 'react'
import { Text, View } from 'react-native'
import { messageOf } from '../../shared/errors.ts'
import type { Card } from '../../shared/resume.ts'
import type { ScreenProps, Theme } from '../api.ts'
import { Button, Note, ROW } from '../ui/controls.tsx'
import { useStore } from '../ui/store.ts'
import { timeText } from '../ui/time.ts'
import type { Board, Press } from './board.ts'
import { activityOf, buttonsOf } from './pill.ts'

/** What another feature adds to an agent's card. */
export type Detail = FC<{ theme: Theme; agentId: string; title: string }>

type Props = ScreenProps & { readonly board: Board; readonly Detail: Detail }

const AgentCard: FC<Props & { card: Card; now: number }> = (props) => {
  const { board, card, now, theme, navigation, Detail } = props
  const { agentId, title } = card
  const { colors } = theme
  const [error, setError] = useState<string | null>(null)
  const activity = activityOf(card, now)
  const press = (action: Press): void => {
    setError(null)
    board.press(card, action).catch((cause: unknown) => setError(messageOf(cause)))
  }

  return (
    <View
      style={{
        gap: 4,
        padding: 16,
        borderRadius: 12,
        borderWidth: 1,
        borderColor: colors.border,
        backgroundColor: colors.surface1,
      }}
    >
      <Text
        role="heading"
        numberOfLines={2}
        style={{ color: colors.foreground, fontSize: 15, fontWeight: '600' }}
      >
        {title}
      </Text>
      <Note theme={theme}>
        {[card.provider, timeText(card.stoppedAt, now), card.summary].join(' · ')}
      </Note>
      {activity !== null && (
        <Note theme={theme} tone="plain">
          {activity}
        </Note>
      )}
      <Detail {...{ theme, agentId, title }} />
      {error !== null && (
        <Note theme={theme} tone="danger">
          {error}
        </Note>
      )}
      <View style={{ ...ROW, marginTop: 8 }}>
        {buttonsOf(card, now).map(({ action, label }) => (
          <Button
            key={action}
            theme={theme}
            label={label}
            subject={title}
            onPress={() => press(action)}
          />
        ))}
        {navigation && (
          <Button
            theme={theme}
            label="Open"
            subject={title}
            onPress={() => navigation.openAgent({ agentId })}
          />
        )}
      </View>
    </View>
  )
}

const PAGE = 50

/** Every stopped or waiting agent, the latest stop first. */
export const StoppedAgents: FC<Props> = (props) => {
  const { board, theme, layout } = props
  const { status, problem, now } = useStore(board.store)
  const [count, setCount] = useState(PAGE)
  const cards = [...board.cards.values()].sort((a, b) => b.stoppedAt - a.stoppedAt)

  return (
    <ScrollView
      style={{ flex: 1, backgroundColor: theme.colors.surface0 }}
      contentContainerStyle={{
        gap: 12,
        padding: layout.compact ? 12 : 24,
        width: '100%',
        maxWidth: 760,
        alignSelf: 'center',
      }}
    >
      {status === 'loading' && <Note theme={theme}>Loading…</Note>}
      {status === 'lost' && (
        <Note theme={theme} tone="danger">
          The plugin is not answering, so this list may be out of date.
        </Note>
      )}
      {problem !== null && <Note theme={theme} tone="danger">{`Last problem: ${problem}`}</Note>}
      {status === 'ready' && cards.length === 0 && (
        <Note theme={theme}>No agent is stopped or waiting.</Note>
      )}
      {cards.slice(0, count).map((card) => (
        <AgentCard key={card.agentId} {...props} card={card} now={now} />
      ))}
      {cards.length > count && (
        <Button theme={theme} label="Show more" onPress={() => setCount(count + PAGE)} />
      )}
    </ScrollView>
  )
}
