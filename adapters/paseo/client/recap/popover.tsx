import { useState, type FC } from 'react'
import { View } from 'react-native'
import type { Theme } from '../api.ts'
import { Button, Failure, Note } from '../ui/controls.tsx'
import { useLoaded } from '../ui/loaded.ts'
import { useStore } from '../ui/store.ts'
import { Actions } from './actions.tsx'
import type { Recaps } from './recaps.ts'
import { RecapText } from './text.tsx'

const LOST = 'The plugin is not answering, so this may be out of date.'

interface Props {
  readonly theme: Theme
  readonly recaps: Recaps
  readonly agentId: string
}

const Earlier: FC<Props> = ({ theme, recaps, agentId }) => {
  const { now } = useStore(recaps.store)
  const { value, error, retry } = useLoaded(() => recaps.earlier(agentId))
  if (error !== null) return <Failure theme={theme} error={error} onRetry={retry} />
  if (value === null) return <Note theme={theme}>Loading…</Note>

  const divided = { paddingTop: 12, borderTopWidth: 1, borderColor: theme.colors.border }
  return (
    <View style={{ gap: 12 }}>
      {value.map((recap, index) => (
        <View key={index} style={divided}>
          <RecapText {...{ theme, recap, now }} />
        </View>
      ))}
    </View>
  )
}

/** What the pill opens: the latest recap, what is being done about the next, and the earlier ones. */
export const RecapPopover: FC<Props> = (props) => {
  const { theme, recaps, agentId } = props
  const overview = useStore(recaps.store)
  const { now } = overview
  const problem = overview.status === 'lost' ? LOST : overview.problem
  const [showsEarlier, setShowsEarlier] = useState(false)
  const card = recaps.cards.get(agentId)
  if (!card) return null

  const { latest, earlier, status, message, notes } = card
  return (
    <View style={{ gap: 12 }}>
      {latest ? (
        <RecapText theme={theme} recap={latest} now={now} />
      ) : (
        <Note theme={theme} tone="plain">
          No recap yet.
        </Note>
      )}
      {[...(problem === null ? [] : [problem]), ...notes].map((note) => (
        <Note key={note} theme={theme} tone="warning">
          {note}
        </Note>
      ))}
      {message !== null && (
        <Note theme={theme} tone={status === 'failed' ? 'danger' : 'muted'}>
          {message}
        </Note>
      )}
      <Actions {...{ theme, recaps, card }}>
        {earlier > 0 && (
          <Button
            theme={theme}
            label={showsEarlier ? 'Hide earlier' : `Earlier (${earlier})`}
            onPress={() => setShowsEarlier(!showsEarlier)}
          />
        )}
      </Actions>
      {showsEarlier && <Earlier key={latest?.at} {...props} />}
    </View>
  )
}
